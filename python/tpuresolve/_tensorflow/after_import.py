"""Acts on a module as soon as it is imported, without importing it."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Step = Callable[[ModuleType], None]


class _LoaderThen:
    def __init__(self, spec: ModuleSpec, loader: Any, step: Step) -> None:
        self._spec, self._loader, self._step = spec, loader, step

    def create_module(self, spec: ModuleSpec) -> Any:
        return self._loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._step(module)


class AfterImport:
    """Runs each step on its module: in `start()` if that is loaded, and otherwise on import.

    `if_missing` may supply a module that is not installed.
    """

    def __init__(
        self,
        steps: Mapping[str, Step],
        if_missing: Callable[[str], ModuleSpec | None] = lambda _: None,
    ) -> None:
        self._steps, self._if_missing = steps, if_missing

    def start(self) -> None:
        sys.meta_path.insert(0, self)
        for name, step in self._steps.items():
            if module := sys.modules.get(name):
                step(module)

    def stop(self) -> None:
        sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._steps:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target)
            if spec is not None and spec.loader is not None:
                spec.loader = _LoaderThen(spec, spec.loader, self._steps[name])  # type: ignore[assignment]
                return spec
        return self._if_missing(name)
