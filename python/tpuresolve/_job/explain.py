"""Why a job has failed."""

import os
import re
from collections.abc import Iterable

from tpuresolve import _native
from tpuresolve._errors import InvalidArgumentError, TpuResolveError
from tpuresolve._options import Options, Path, Unpack, for_this_interpreter
from tpuresolve.results import Explanation


def _is_path(given: str) -> bool:
    """A mistyped path must fail as one, and not pass as a log with no error in it."""
    if "\n" in given:
        return False
    return os.path.lexists(given) or bool(re.fullmatch(r"\S+|[^:]*\.\w+", given.strip()))


def explain(
    log: Path | bytes | BaseException | Iterable[Path] | None = None,
    *,
    text: str | bytes | None = None,
    **options: Unpack[Options],
) -> Explanation:
    """Says which host of a failed job failed first, why, and what to do.

    Args:
        log: A file or folder, a list of them, an exception, or a log's text. One line is taken
            for a path if it exists or looks like one. None reads libtpu's newest logs.
        text: A log's text, which is never taken for a path.
    """
    if log is not None and text is not None:
        raise InvalidArgumentError("Give either log or text.", "INVALID_ARGUMENT")
    keywords = for_this_interpreter(options)
    if isinstance(log, BaseException):
        import traceback

        text = "".join(traceback.format_exception(log))
    elif isinstance(log, str | bytes) and not _is_path(os.fsdecode(log)):
        text = log
    if text is not None:
        raw = text.encode(errors="replace") if isinstance(text, str) else text
        return _native.explain_text(text=raw, **keywords)
    paths = [log] if isinstance(log, str | bytes | os.PathLike) else log
    if isinstance(paths, Iterable) and not (paths := list(paths)):
        raise InvalidArgumentError("The list of logs is empty.", "INVALID_ARGUMENT")
    try:
        return _native.explain_files(log=paths, **keywords)
    except TpuResolveError as error:
        if isinstance(log, str) and not os.path.lexists(log):
            error.args = (f"{error} (If that is the log itself, give it as text=.)",)
        raise
