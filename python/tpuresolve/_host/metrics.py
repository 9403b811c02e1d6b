"""How busy this host's devices are."""

import sys
from collections.abc import Iterable

from tpuresolve import _native
from tpuresolve._options import Options, Unpack, as_list
from tpuresolve.results import MetricTable


def metric_names() -> list[str]:
    """The names that `metric()` takes."""
    return _native.metric_names()


def metric(name: str, filter: str | None = None, **options: Unpack[Options]) -> MetricTable:
    """Reads one live metric. `filter` is "percentile:[p50,p90]", on the latency metrics."""
    return _native.metric(name=name, filter=filter, **{"python": sys.executable, **options})


def query_fields() -> dict[str, str]:
    """The fields that `query()` takes, and what each means."""
    return {field.name: field.meaning for field in _native.query_fields()}


def query(fields: str | Iterable[str] = (), **options: Unpack[Options]) -> MetricTable:
    """A row for each device of this host. `fields` is a list or a comma list; by default, all."""
    return _native.query(fields=as_list(fields), **options)


def prometheus(**options: Unpack[Options]) -> str:
    """This host's usage, holders and findings in Prometheus's text format."""
    return _native.prometheus(**options)
