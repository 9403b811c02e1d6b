"""What all results share: they are built from the core's JSON, and turn back into it."""

import json
import types
import typing
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar

from tpuresolve._deferred import FIELD_TYPES, Deferrable

T = TypeVar("T")


class Value(Deferrable):
    """The base of the results, each of which is a frozen dataclass."""

    def to_dict(self: Any) -> dict[str, Any]:
        """The same as plain data, as `tpu-info --json` prints it."""
        import dataclasses

        return dataclasses.asdict(self)


class Drawn(Value):
    """Prints as the command's screen, and draws itself in a notebook."""

    _renderer: ClassVar[Callable[[str, str], str]]

    def __str__(self) -> str:
        return type(self)._renderer(json.dumps(self.to_dict()), "text")

    def _repr_html_(self) -> str:
        return type(self)._renderer(json.dumps(self.to_dict()), "html")


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    import dataclasses

    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _build_fields(field_types: dict[str, Any], value: Any) -> dict[str, Any]:
    return {name: _build(of, value[name]) for name, of in field_types.items()}


def _build(kind: Any, value: Any) -> Any:
    if not isinstance(value, dict | list):
        return value
    if isinstance(kind, types.UnionType):
        return _build(typing.get_args(kind)[0], value)
    if typing.get_origin(kind) is list:
        return [_build(typing.get_args(kind)[0], item) for item in value]
    if kind in FIELD_TYPES:
        built = object.__new__(kind)
        vars(built).update(_build_fields(FIELD_TYPES[kind], value))
        return built
    if Value in getattr(kind, "__mro__", ()):
        return kind(**_build_fields(_field_types(kind), value))
    return value


def decode(kind: type[T], value: Any) -> T:
    """Builds `kind` from parsed JSON."""
    return typing.cast(T, _build(kind, value))
