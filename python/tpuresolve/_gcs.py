"""Who reaches Cloud Storage."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import Drawn, decode
from tpuresolve._values import Finding

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class GcsAccess(Drawn):
    """Who will reach Cloud Storage, and whether IAM and the VM's scopes let them."""

    schema: int
    identity: str | None
    source: Literal["file", "metadata", "token"]
    credentials_file: str | None
    credentials_type: str | None
    bucket: str | None
    read: bool | None
    write: bool | None
    gcs_devices: list[str]
    findings: list[Finding]
    worker_identity: str | None = None
    user_project: str | None = None

    _renderer = _native.render_gcs


def gcs(
    url: str | None = None, *, tpu: str | bytes | None = None, **options: Unpack[Options]
) -> GcsAccess:
    """Says who will reach Cloud Storage and, given `gs://bucket`, what they may do there."""
    return decode(GcsAccess, json.loads(_native.gcs(url or "", {"tpu": tpu, **options})))
