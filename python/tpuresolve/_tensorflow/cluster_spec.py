"""A stand-in for `tf.train.ClusterSpec`, for programs without TensorFlow."""

from collections.abc import Mapping, Sequence
from typing import Any


class ClusterSpec:
    """Job names, and the addresses of their tasks in order."""

    def __init__(self, cluster: Mapping[str, Sequence[str]]) -> None:
        self._tasks = {job: list(tasks) for job, tasks in cluster.items()}

    @property
    def jobs(self) -> list[str]:
        """The job names."""
        return list(self._tasks)

    def as_dict(self) -> dict[str, list[str]]:
        """A copy, by job."""
        return {job: list(tasks) for job, tasks in self._tasks.items()}

    def as_cluster_def(self) -> Any:
        """The protobuf form, for which TensorFlow is imported."""
        import tensorflow as tf

        return tf.train.ClusterSpec(self._tasks).as_cluster_def()

    def job_tasks(self, job_name: str) -> list[str]:
        """The addresses of a job's tasks; ValueError if there is no such job."""
        if job_name not in self._tasks:
            raise ValueError(f"No such job in cluster: {job_name!r}")
        return list(self._tasks[job_name])

    def num_tasks(self, job_name: str) -> int:
        """How many tasks a job has."""
        return len(self.job_tasks(job_name))

    def task_indices(self, job_name: str) -> list[int]:
        """The indices of a job's tasks."""
        return list(range(self.num_tasks(job_name)))

    def task_address(self, job_name: str, task_index: int) -> str:
        """One task's address; ValueError if there is no such task."""
        if task_index not in range(self.num_tasks(job_name)):
            raise ValueError(f"No task with index {task_index!r} in job {job_name!r}")
        return self._tasks[job_name][task_index]

    def __bool__(self) -> bool:
        return bool(self._tasks)

    def __eq__(self, other: object) -> bool:
        return hasattr(other, "as_dict") and self._tasks == other.as_dict()

    def __repr__(self) -> str:
        return f"ClusterSpec({dict(sorted(self._tasks.items()))!r})"
