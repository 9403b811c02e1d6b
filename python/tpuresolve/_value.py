"""What all results share: they are built from the core's JSON, and turn back into it."""

import dataclasses
import json
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


@cache
def _field_types(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _build(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _build(of, value[name]) for name, of in _field_types(kind).items()})
    if isinstance(kind, types.UnionType):
        return _build(typing.get_args(kind)[0], value)
    if typing.get_origin(kind) is list:
        return [_build(typing.get_args(kind)[0], item) for item in value]
    return value


def decode(kind: type[T], value: Any) -> T:
    """Builds `kind` from parsed JSON."""
    return typing.cast(T, _build(kind, value))


@dataclass(frozen=True)
class Value:
    def to_dict(self) -> dict[str, Any]:
        """The same as plain data, as `tpu-info --json` prints it."""
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class Drawn(Value):
    """Prints as the command's screen, and draws itself in a notebook."""

    _renderer: ClassVar[Callable[[str, str], str]]

    def __str__(self) -> str:
        return type(self)._renderer(json.dumps(self.to_dict()), "text")

    def _repr_html_(self) -> str:
        return type(self)._renderer(json.dumps(self.to_dict()), "html")
