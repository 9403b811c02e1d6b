"""The keywords that the calls share."""

import os
from typing import TypedDict


class Place(TypedDict, total=False):
    zone: str | None
    project: str | None
    job_name: str
    capture_file: str | os.PathLike[str] | None
    simulate: str | None


class Options(Place, total=False):
    """The keywords that every call takes."""

    timeout: float | None
