"""What Cloud TPU do I have, and how do I address it?

    >>> import tpuresolve
    >>> tpuresolve.resolve(simulate="v5e-16").num_accelerators
    4

Nothing here opens a device, takes libtpu's lock or imports a framework unasked.
"""

from tpuresolve import _native
from tpuresolve._client import Client
from tpuresolve._cluster_spec import ClusterSpec
from tpuresolve._errors import InvalidArgumentError, TpuResolveError
from tpuresolve._resolver import TPUClusterResolver

# Importing `typing` alone would double the time that this import takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tpuresolve._api import capture, inspect, resolve
    from tpuresolve._catalogue import TypeTable, types
    from tpuresolve._compare import Comparison, compare
    from tpuresolve._doctor import Diagnosis, Explanation, doctor, explain
    from tpuresolve._export import prometheus, query, query_fields
    from tpuresolve._gcs import GcsAccess, gcs
    from tpuresolve._launch import LaunchSettings, RunPlan, launch, plan_run, run
    from tpuresolve._listing import ListedTpu, TpuList, list_tpus
    from tpuresolve._local import LocalChips, local_chips
    from tpuresolve._mesh import MeshPlan, arrange_devices, mesh, score_mesh
    from tpuresolve._metrics import MetricTable, metric, metric_names
    from tpuresolve._patch import patch_tensorflow, unpatch_tensorflow
    from tpuresolve._tensorflow import GcsSetup, configure_gcs, hide_tpu
    from tpuresolve._topology import Device, Topology, topology
    from tpuresolve._values import Chip, DeviceUsage, Finding, Holder, HostSummary, Placement, Tpu
    from tpuresolve._wait import wait
    from tpuresolve._watcher import Interruption, PreemptionWatcher

__version__: str = _native.VERSION

__all__ = [
    "Chip",
    "Client",
    "ClusterSpec",
    "Comparison",
    "Device",
    "DeviceUsage",
    "Diagnosis",
    "Explanation",
    "Finding",
    "GcsAccess",
    "GcsSetup",
    "Holder",
    "HostSummary",
    "Interruption",
    "InvalidArgumentError",
    "LaunchSettings",
    "ListedTpu",
    "LocalChips",
    "MeshPlan",
    "MetricTable",
    "Placement",
    "PreemptionWatcher",
    "RunPlan",
    "TPUClusterResolver",
    "Topology",
    "Tpu",
    "TpuList",
    "TpuResolveError",
    "TypeTable",
    "arrange_devices",
    "capture",
    "compare",
    "configure_gcs",
    "doctor",
    "explain",
    "gcs",
    "hide_tpu",
    "inspect",
    "is_available",
    "launch",
    "list_tpus",
    "local_chips",
    "mesh",
    "metric",
    "metric_names",
    "patch_tensorflow",
    "plan_run",
    "prometheus",
    "query",
    "query_fields",
    "resolve",
    "run",
    "score_mesh",
    "topology",
    "types",
    "unpatch_tensorflow",
    "wait",
]


def is_available() -> bool:
    """Whether chips are usable here or a remote TPU is named. No network; never raises."""
    return _native.is_available({})


# The rest of __all__ is imported on first use.
_LAZY_NAMES = {
    "_api": ("capture", "inspect", "resolve"),
    "_catalogue": ("TypeTable", "types"),
    "_compare": ("Comparison", "compare"),
    "_doctor": ("Diagnosis", "Explanation", "doctor", "explain"),
    "_export": ("prometheus", "query", "query_fields"),
    "_gcs": ("GcsAccess", "gcs"),
    "_launch": ("LaunchSettings", "RunPlan", "launch", "plan_run", "run"),
    "_listing": ("ListedTpu", "TpuList", "list_tpus"),
    "_local": ("LocalChips", "local_chips"),
    "_mesh": ("MeshPlan", "arrange_devices", "mesh", "score_mesh"),
    "_metrics": ("MetricTable", "metric", "metric_names"),
    "_patch": ("patch_tensorflow", "unpatch_tensorflow"),
    "_tensorflow": ("GcsSetup", "configure_gcs", "hide_tpu"),
    "_topology": ("Device", "Topology", "topology"),
    "_values": ("Chip", "DeviceUsage", "Finding", "Holder", "HostSummary", "Placement", "Tpu"),
    "_wait": ("wait",),
    "_watcher": ("Interruption", "PreemptionWatcher"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module_name, names in _LAZY_NAMES.items():
            if name in names:
                module = __import__(f"tpuresolve.{module_name}", fromlist=[name])
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
