"""Frozen dataclasses whose methods are generated when one is first needed.

Importing and running `dataclasses` takes as long as all the rest of a first `resolve()`, whose
caller often only reads attributes. Comparing, printing or inspecting a result makes them real.
"""

from typing import TYPE_CHECKING, Any

FIELD_TYPES: dict[type, dict[str, Any]] = {}  # Of each deferred class, bases first.
GENERATED = (
    "__dataclass_fields__",
    "__dataclass_params__",
    "__delattr__",
    "__eq__",
    "__hash__",
    "__init__",
    "__match_args__",
    "__replace__",
    "__repr__",
    "__setattr__",
)


class FieldOptions(dict[str, Any]):
    """The arguments of a `dataclasses.field()` that is yet to be made."""


class Deferrable:
    """Holds a stand-in for each generated name, until `_generate` has been imported."""


class _StandIn:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        asker = owner if instance is None else instance
        if FIELD_TYPES.keys().isdisjoint(owner.__mro__):
            return getattr(super(Deferrable, asker), self._name)
        # An import runs once, whatever the threads do.
        import tpuresolve._generate  # noqa: F401

        return getattr(asker, self._name)


for _name in GENERATED:
    setattr(Deferrable, _name, _StandIn(_name))


def _defer(kind: type) -> type:
    FIELD_TYPES[kind] = FIELD_TYPES.get(kind.__mro__[1], {}) | kind.__annotations__
    return kind


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
    from dataclasses import field as field
else:
    field = FieldOptions

    def dataclass(*, frozen: bool) -> Any:
        return _defer
