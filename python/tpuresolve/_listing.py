"""Every TPU of a project."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Literal

from tpuresolve import _native
from tpuresolve._value import Drawn, Value, decode
from tpuresolve._values import Finding


@dataclass(frozen=True)
class ListedTpu(Value):
    """One row of a `TpuList`. An instance group is one row."""

    name: str
    kind: Literal["node", "queued_resource", "instance", "instance_group"]
    accelerator_type: str | None
    state: str | None
    zone: str
    topology: str | None
    hosts: int | None
    count: int
    health: str | None
    spot: bool
    created: str | None
    age_seconds: int | None
    maintenance: str | None
    full_name: str


@dataclass(frozen=True)
class TpuList(Drawn):
    """The TPUs of a project, by name. Unless `complete`, `findings` says what is missing."""

    schema: int
    project: str
    zone: str | None
    complete: bool
    tpus: list[ListedTpu]
    findings: list[Finding]

    _renderer = _native.render_tpu_list


def list_tpus(
    project: str | None = None, zone: str | None = None, *, timeout: float | None = None
) -> TpuList:
    """Lists the TPUs of a project, by default this machine's own, in all zones or in one.

    `timeout` is for each page. Raises `TpuResolveError` only if nothing could be listed.
    """
    options = {"project": project, "zone": zone, "timeout": timeout}
    return decode(TpuList, json.loads(_native.list_tpus(options)))
