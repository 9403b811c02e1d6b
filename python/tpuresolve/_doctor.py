"""Why a job would not start here, and why one has failed."""

from __future__ import annotations

import dataclasses
import json
import os
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import Drawn, Value, decode
from tpuresolve._values import Finding, Tpu

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Diagnosis(list[Finding]):
    """The findings, gravest first. It prints as the screen of `tpu-info doctor`."""

    report: Tpu

    @property
    def passed(self) -> bool:
        """Whether no finding is an error or, with `strict`, a warning."""
        return bool(self.report.passed)

    def __str__(self) -> str:
        return self._render("text")

    def _repr_html_(self) -> str:
        return self._render("html")

    def _render(self, form: str) -> str:
        report = dataclasses.replace(self.report, findings=list(self))
        return _native.render_diagnosis(json.dumps(report.to_dict()), form)


@dataclass(frozen=True)
class PossibleCause(Value):
    """A cause of an error, and what this host says about it."""

    description: str
    advice: str
    verdict: Literal["holds", "unknown", "ruled_out"]
    finding: str | None


@dataclass(frozen=True)
class LogMatch(Value):
    """A known error text, and the line on which it first occurs."""

    text: str
    kind: Literal["failure", "aftermath", "notice"]
    file: str | None
    line: int
    count: int
    causes: list[PossibleCause]


@dataclass(frozen=True)
class Explanation(Drawn):
    """The known errors of a log, first failure first, and the findings that confirm a cause."""

    schema: int
    files: list[str]
    matches: list[LogMatch]
    findings: list[Finding]

    _renderer = _native.render_explanation


def _this_interpreter() -> dict[str, object]:
    return {"python": sys.executable, "python_path": [os.path.abspath(each) for each in sys.path]}


def doctor(
    tpu: str | bytes | None = None,
    *,
    slice: bool = False,
    port: int | None = None,
    ignore: str | Iterable[str] = (),
    strict: bool = False,
    **options: Unpack[Options],
) -> Diagnosis:
    """Says why a job would not start in this process.

    Args:
        slice: Also connect to `port` of every worker; by default, the installed JAX's own.
        ignore: The codes of findings that are to count only as info.
        strict: Whether a warning makes `passed` false.
    """
    codes = [ignore] if isinstance(ignore, str) else list(ignore)
    keywords = {"tpu": tpu, **_this_interpreter(), **options}
    report = decode(Tpu, json.loads(_native.doctor(slice, port, codes, strict, keywords)))
    diagnosis = Diagnosis(report.findings)
    diagnosis.report = report
    return diagnosis


def explain(
    log: str | bytes | BaseException | os.PathLike[str] | None = None, **options: Unpack[Options]
) -> Explanation:
    """Finds the known errors in a log, and says which of their causes hold on this host.

    Args:
        log: The text itself, an exception, or a `pathlib.Path`. None reads libtpu's newest logs.
    """
    keywords = {**_this_interpreter(), **options}
    if isinstance(log, BaseException):
        log = "".join(traceback.format_exception(log))
    if isinstance(log, str):
        log = log.encode(errors="replace")
    if isinstance(log, bytes):
        return decode(Explanation, json.loads(_native.explain(log, keywords)))
    return decode(Explanation, json.loads(_native.explain_file(os.fsencode(log or ""), keywords)))
