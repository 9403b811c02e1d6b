"""Keeps TensorFlow off the chips."""

import contextlib
import os
from collections.abc import Iterator


@contextlib.contextmanager
def hide_tpu() -> Iterator[None]:
    """Keeps an import from taking the chips, through the runtime's own TPU_LOAD_LIBRARY=0.

        with tpuresolve.hide_tpu():
            import tensorflow  # for tf.data; JAX still gets the TPU

    It cannot release chips that an earlier import has taken.
    """
    before = os.environ.get("TPU_LOAD_LIBRARY")
    os.environ["TPU_LOAD_LIBRARY"] = "0"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("TPU_LOAD_LIBRARY", None)
        else:
            os.environ["TPU_LOAD_LIBRARY"] = before
