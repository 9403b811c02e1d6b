"""Notice of preemption and maintenance, in time to save a checkpoint."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tpuresolve import _native
from tpuresolve._errors import TpuResolveError

_SIGNAL_CHECK_SECONDS = 0.05


@dataclass(frozen=True)
class Interruption:
    """A notice from the metadata server, whose own word is in `detail`."""

    kind: Literal["preempted", "maintenance"]
    detail: str
    # True for preemption, and false for a live migration. The other two fields decide it.
    ends_vm: bool = field(default=False, compare=False)


class PreemptionWatcher:
    """Long-polls the metadata server in the background, from construction until `cancel()`.

        with tpuresolve.PreemptionWatcher() as watcher:
            for batch in batches:
                step(batch)
                if watcher.stopping:
                    save_checkpoint()
                    break

    With a `callback`, a thread hands each notice to it in place of `wait()`.
    """

    def __init__(self, callback: Callable[[Interruption], object] | None = None) -> None:
        self._watcher = _native.Watcher()
        self._cancelled = False
        if callback is not None:
            threading.Thread(target=self._deliver, args=(callback,), daemon=True).start()

    @property
    def preempted(self) -> bool:
        """Whether the VM is being taken away. Cheap enough to ask at every step."""
        return self._watcher.preempted()

    @property
    def stopping(self) -> bool:
        """Whether the VM is about to end, by preemption or by maintenance. Just as cheap."""
        return self._watcher.stopping()

    @property
    def problem(self) -> str | None:
        """Why a notice would not arrive now; None while the metadata server answers."""
        return self._watcher.problem() or None

    def wait(self, timeout: float | None = None) -> Interruption | None:
        """The next notice, or None after `timeout` seconds or once cancelled.

        Raises `TpuResolveError` where preemption cannot be watched.
        """
        end = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            try:
                notice = self._watcher.next(min(end - time.monotonic(), _SIGNAL_CHECK_SECONDS))
            except TpuResolveError as error:
                if error.code == "CANCELLED":
                    return None
                raise
            if notice is not None:
                is_preemption, detail, ends_vm = notice
                return Interruption(
                    "preempted" if is_preemption else "maintenance", detail, ends_vm
                )
            if time.monotonic() >= end:
                return None

    def cancel(self) -> None:
        """Stops watching, and wakes `wait()`. Any thread may call it."""
        self._cancelled = True
        self._watcher.cancel()

    def __enter__(self) -> PreemptionWatcher:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    def _deliver(self, callback: Callable[[Interruption], object]) -> None:
        while True:
            try:
                notice = self.wait()
            except TpuResolveError as error:
                # `problem` tells why. A server that is only silent may yet come up.
                if error.code in ("NOT_FOUND", "FAILED_PRECONDITION") or self._cancelled:
                    return
                time.sleep(_SIGNAL_CHECK_SECONDS)
                continue
            if notice is None:
                return
            try:
                callback(notice)
            except Exception:
                # A failure over a maintenance notice must not cost the preemption notice.
                logging.getLogger("tpuresolve").exception("The callback failed on %s", notice)
