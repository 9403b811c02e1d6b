"""This host's usage, for scripts and for Prometheus."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tpuresolve import _native
from tpuresolve._metrics import MetricTable
from tpuresolve._options import Options
from tpuresolve._value import decode

if TYPE_CHECKING:
    from typing_extensions import Unpack


def query_fields() -> dict[str, str]:
    """The fields that `query()` takes, and what each means."""
    return {each["name"]: each["meaning"] for each in json.loads(_native.query_fields())["fields"]}


def query(fields: str | Iterable[str] = (), **options: Unpack[Options]) -> MetricTable:
    """A row for each device of this host. `fields` is a list or a comma list; by default, all."""
    names = [fields] if isinstance(fields, str) else list(fields)
    return decode(MetricTable, json.loads(_native.query(names, {**options}))["metrics"][0])


def prometheus(**options: Unpack[Options]) -> str:
    """This host's usage, holders and findings in Prometheus's text format."""
    return _native.prometheus({**options})
