"""Importing this turns the classes of `_deferred` into ordinary dataclasses."""

import dataclasses

import tpuresolve._values  # noqa: F401
from tpuresolve._deferred import FIELD_TYPES, GENERATED, Deferrable, FieldOptions

for kind in FIELD_TYPES:
    for name, default in list(vars(kind).items()):
        if isinstance(default, FieldOptions):
            setattr(kind, name, dataclasses.field(**default))
    dataclasses.dataclass(frozen=True)(kind)

for name in GENERATED:
    delattr(Deferrable, name)
