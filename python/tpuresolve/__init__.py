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
    from tpuresolve._api import (
        capture,
        doctor,
        gcs,
        inspect,
        launch,
        metric,
        metric_names,
        resolve,
        topology,
        wait,
    )
    from tpuresolve._tensorflow import GcsSetup, configure_gcs, hide_tpu
    from tpuresolve._values import (
        Chip,
        Device,
        DeviceUsage,
        Finding,
        GcsAccess,
        Holder,
        LaunchSettings,
        MetricTable,
        Topology,
        Tpu,
    )
    from tpuresolve._watcher import Interruption, PreemptionWatcher

__version__: str = _native.VERSION

__all__ = [
    "Chip",
    "Client",
    "ClusterSpec",
    "Device",
    "DeviceUsage",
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


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            from tpuresolve import _api, _tensorflow, _values, _watcher

            for module in (_api, _tensorflow, _values, _watcher):
                if hasattr(module, name):
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
