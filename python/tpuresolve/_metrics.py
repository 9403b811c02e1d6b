"""Live metrics."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import Value, decode

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class MetricTable(Value):
    """The rows of one metric, or why there are none."""

    name: str
    units: dict[str, str]
    rows: list[dict[str, Any]]
    unavailable: str | None


def metric_names() -> list[str]:
    """The names that `metric()` takes."""
    return _native.metric_names()


def metric(name: str, filter: str | None = None, **options: Unpack[Options]) -> MetricTable:
    """Reads one live metric. `filter` is "percentile:[p50,p90]", on the latency metrics."""
    reply = _native.metric(name, filter or "", {"python": sys.executable, **options})
    return decode(MetricTable, json.loads(reply)["metrics"][0])
