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
    from tpuresolve._doctor import Diagnosis, Explanation, doctor, explain
    from tpuresolve._gcs import GcsAccess, gcs
    from tpuresolve._launch import LaunchSettings, launch
    from tpuresolve._metrics import MetricTable, metric, metric_names
    from tpuresolve._tensorflow import GcsSetup, configure_gcs, hide_tpu
    from tpuresolve._topology import Device, Topology, topology
    from tpuresolve._values import Chip, DeviceUsage, Finding, Holder, Tpu
    from tpuresolve._wait import wait
    from tpuresolve._watcher import Interruption, PreemptionWatcher

__version__: str = _native.VERSION

__all__ = [
    "Chip",
    "Client",
    "ClusterSpec",
    "Device",
    "DeviceUsage",
    "Diagnosis",
    "Explanation",
    "Finding",
    "GcsAccess",
    "GcsSetup",
    "Holder",
    "Interruption",
    "InvalidArgumentError",
    "LaunchSettings",
    "MetricTable",
    "PreemptionWatcher",
    "TPUClusterResolver",
    "Topology",
    "Tpu",
    "TpuResolveError",
    "capture",
    "configure_gcs",
    "doctor",
    "explain",
    "gcs",
    "hide_tpu",
    "inspect",
    "is_available",
    "launch",
    "metric",
    "metric_names",
    "resolve",
    "topology",
    "wait",
]


def is_available() -> bool:
    """Whether chips are usable here or a remote TPU is named. No network; never raises."""
    return _native.is_available({})


# The rest of __all__ is imported on first use, from the first of these that has it.
_LAZY_MODULES = (
    "_api",
    "_values",
    "_doctor",
    "_gcs",
    "_launch",
    "_metrics",
    "_topology",
    "_wait",
    "_watcher",
    "_tensorflow",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module_name in _LAZY_MODULES if name in __all__ else ():
            module = __import__(f"tpuresolve.{module_name}", fromlist=[name])
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
