"""A project's TPUs, and access to Cloud Storage."""

from tpuresolve import _native
from tpuresolve._options import Options, Target, Unpack
from tpuresolve.results import GcsAccess, TpuList


def list_tpus(
    project: str | None = None, zone: str | None = None, *, timeout: float | None = None
) -> TpuList:
    """Lists the TPUs of a project, by default this machine's own, in all zones or in one.

    `timeout` is for each page. Raises `TpuResolveError` only if nothing could be listed.
    """
    return _native.list_tpus(project=project, zone=zone, timeout=timeout)


def gcs(url: str | None = None, *, tpu: Target = None, **options: Unpack[Options]) -> GcsAccess:
    """Says who will reach Cloud Storage and, given `gs://bucket`, what they may do there."""
    return _native.gcs(url=url, tpu=tpu, **options)
