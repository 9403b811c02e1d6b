"""The settings that start a job, and starting it."""

from __future__ import annotations

import errno
import json
import logging
import os
import shutil
import signal
import sys
from collections.abc import Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from tpuresolve import _native
from tpuresolve._doctor import _this_interpreter
from tpuresolve._errors import InvalidArgumentError, TpuResolveError
from tpuresolve._options import Options
from tpuresolve._value import Drawn, decode
from tpuresolve._values import Finding

if TYPE_CHECKING:
    from typing_extensions import Unpack

Engine = Literal["jax", "tensorflow", "torch", "torch-tpu", "torch-xla", "tpu-strategy"]
Command = Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class LaunchSettings(Drawn):
    """What starts an engine on this host. Call `apply()` before importing it."""

    schema: int
    env: dict[str, str]
    coordinator_address: str
    num_processes: int
    process_id: int
    unset: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    _renderer = _native.render_launch

    @property
    def jax_arguments(self) -> dict[str, Any]:
        """For `jax.distributed.initialize(**settings.jax_arguments)`."""
        return {
            "coordinator_address": self.coordinator_address,
            "num_processes": self.num_processes,
            "process_id": self.process_id,
        }

    def apply(self, environment: MutableMapping[str, str] | None = None) -> None:
        """Removes `unset` from `environment`, by default `os.environ`, and adds `env`."""
        variables = os.environ if environment is None else environment
        for name in self.unset:
            variables.pop(name, None)
        variables.update(self.env)


@dataclass(frozen=True)
class RunPlan(Drawn):
    """Whether a command can start here, with which settings, and on which CPUs."""

    schema: int
    settings: LaunchSettings
    numa_node: int | None
    cpus: list[int]
    findings: list[Finding]
    passed: bool

    _renderer = _native.render_run_plan

    def bind(self) -> list[Finding]:
        """Keeps this thread, and all it starts later, near the chips. Returns what is refused."""
        refused = json.loads(_native.bind_to_chips(self.numa_node, self.cpus))["findings"]
        return [decode(Finding, each) for each in refused]


def _chip_numbers(chips: Iterable[int | str] | None) -> list[int]:
    if chips is None:
        return []
    # Schedulers such as Ray hand ids out as text.
    text = chips if isinstance(chips, str) else ",".join(map(str, chips))
    if not text:
        raise InvalidArgumentError("chips is empty; give None for all.", "INVALID_ARGUMENT")
    return _native.parse_chips(text)


def launch(
    engine: Engine | None = None,
    *,
    chips: Iterable[int | str] | None = None,
    this_host: bool = False,
    port: int | None = None,
    **options: Unpack[Options],
) -> LaunchSettings:
    """The settings that start `engine` on the slice, on some `chips`, or on this host alone."""
    keywords = {**_this_interpreter(), **options}
    plan = _native.launch(engine or "", _chip_numbers(chips), this_host, port, keywords)
    return decode(LaunchSettings, json.loads(plan))


def plan_run(
    command: Command = (),
    engine: Engine | None = None,
    *,
    chips: Iterable[int | str] | None = None,
    this_host: bool = False,
    port: int | None = None,
    ignore: str | Iterable[str] = (),
    strict: bool = False,
    bind: bool = True,
    **options: Unpack[Options],
) -> RunPlan:
    """What `run()` would do. It changes nothing; `ignore` and `strict` are those of `doctor()`."""
    if isinstance(command, str):
        raise InvalidArgumentError("Give the command as a list of words.", "INVALID_ARGUMENT")
    words = [os.fsencode(word).decode(errors="replace") for word in command]
    codes = [ignore] if isinstance(ignore, str) else list(ignore)
    keywords = {**_this_interpreter(), **options}
    plan = _native.plan_run(
        words, engine or "", _chip_numbers(chips), this_host, port, codes, strict, bind, keywords
    )
    return decode(RunPlan, json.loads(plan))


def run(
    command: Command,
    engine: Engine | None = None,
    *,
    chips: Iterable[int | str] | None = None,
    this_host: bool = False,
    port: int | None = None,
    ignore: str | Iterable[str] = (),
    strict: bool = False,
    bind: bool = True,
    **options: Unpack[Options],
) -> NoReturn:
    """Checks this host, then replaces this process with `command`, as `tpu-info run` does.

    That would end a notebook's kernel; there, use `plan_run()` and a subprocess.

    Raises:
        TpuResolveError: A finding is an error. Nothing has been changed.
        FileNotFoundError: There is no such program. Nothing has been changed.
    """
    if not command:
        raise InvalidArgumentError("There is no command to start.", "INVALID_ARGUMENT")
    plan = plan_run(
        command,
        engine,
        chips=chips,
        this_host=this_host,
        port=port,
        ignore=ignore,
        strict=strict,
        bind=bind,
        **options,
    )
    if not plan.passed:
        raise TpuResolveError(str(plan), "FAILED_PRECONDITION")
    words = [os.fspath(word) for word in command]
    program = shutil.which(words[0])
    if program is None:
        raise FileNotFoundError(errno.ENOENT, "There is no such program", words[0])
    for finding in plan.findings + plan.bind():
        if finding.severity == "warning":
            logging.getLogger("tpuresolve").warning("%s: %s", finding.code, finding.message)
    environment = dict(os.environ)
    plan.settings.apply(environment)
    sys.stdout.flush()
    sys.stderr.flush()
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(program, words, environment)
