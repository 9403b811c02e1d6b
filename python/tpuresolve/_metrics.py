"""Live metrics."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import Value, decode
from tpuresolve._values import Finding

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class MetricTable(Value):
    """The rows of one metric, or why there are none."""

    name: str
    units: dict[str, str]
    rows: list[dict[str, Any]]
    unavailable: str | None
    findings: list[Finding] = field(default_factory=list)

    def to_csv(self, *, header: bool = True) -> str:
        """The rows as `--format csv` prints them."""
        return _native.metric_csv(self._with_columns(), header)

    def __str__(self) -> str:
        return _native.render_metric(self._with_columns(), "text")

    def _repr_html_(self) -> str:
        return _native.render_metric(self._with_columns(), "html")

    def _with_columns(self) -> str:
        return json.dumps({**self.to_dict(), "columns": list(self.rows[0]) if self.rows else []})


def metric_names() -> list[str]:
    """The names that `metric()` takes."""
    return _native.metric_names()


def metric(name: str, filter: str | None = None, **options: Unpack[Options]) -> MetricTable:
    """Reads one live metric. `filter` is "percentile:[p50,p90]", on the latency metrics."""
    reply = _native.metric(name, filter or "", {"python": sys.executable, **options})
    return decode(MetricTable, json.loads(reply)["metrics"][0])
