"""The arguments that several calls share."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Generic, Literal, TypedDict, TypeVar

if TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
elif sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:

    class Unpack(Generic[TypeVar("Keywords")]):
        """Lets Python 3.10, which lacks this, evaluate our annotations."""


Engine = Literal["jax", "pjrt", "tensorflow", "torch", "torch-tpu", "torch-xla", "tpu-strategy"]
Path = str | os.PathLike[str]
Target = str | bytes | None


class Source(TypedDict, total=False):
    """What to answer from, in place of this machine."""

    capture_file: Path | None
    simulate: str | None


class Place(Source, total=False):
    """Where a named TPU is, and the TensorFlow job of its workers."""

    zone: str | None
    project: str | None
    job_name: str


class Options(Place, total=False):
    """The keywords of every call that looks at a host."""

    timeout: float | None


def for_this_interpreter(options: Mapping[str, object]) -> dict[str, object]:
    """`options`, for a call that is to examine the packages that this process would import."""
    path = [os.path.abspath(each) for each in sys.path]
    return {"python": sys.executable, "python_path": path, **options}


def as_list(words: str | Iterable[str]) -> list[str]:
    """One word is a list of one, and not of its letters."""
    return [words] if isinstance(words, str) else list(words)
