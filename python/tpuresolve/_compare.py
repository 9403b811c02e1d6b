"""Naming the odd host of a slice."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tpuresolve import _native
from tpuresolve._value import Drawn, decode
from tpuresolve._values import Finding, HostSummary, Tpu

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Comparison(Drawn):
    """The hosts in groups that agree, largest first, and what is wrong with them."""

    schema: int
    groups: list[dict[str, Any]]
    hosts: list[HostSummary]
    findings: list[Finding]

    _renderer = _native.render_comparison


def compare(
    reports: Path | Iterable[Path] | Mapping[str, Tpu], *, timeout: float | None = None
) -> Comparison:
    """Compares the hosts of a slice.

    Args:
        reports: Files saved from `tpu-info doctor --json`, or each host's `doctor().report` by
            any label.
        timeout: Seconds to wait for a file that is a pipe.
    """
    if isinstance(reports, Mapping):
        texts = [json.dumps(report.to_dict()) for report in reports.values()]
        reply = _native.compare([str(label) for label in reports], texts)
    else:
        files = [reports] if isinstance(reports, str | os.PathLike) else reports
        reply = _native.compare_files([os.fsencode(file) for file in files], {"timeout": timeout})
    return decode(Comparison, json.loads(reply))
