"""A drop-in for `tf.distribute.cluster_resolver.TPUClusterResolver`."""

import sys
from collections.abc import Iterable, Mapping, Sized
from types import ModuleType
from typing import Any

from tpuresolve import _native
from tpuresolve._tensorflow import system_metadata
from tpuresolve._tensorflow.after_import import AfterImport
from tpuresolve._tensorflow.client import Client, Text, TpuArgument
from tpuresolve._tensorflow.cluster_spec import ClusterSpec

TENSORFLOW_RESOLVER_MODULE = (
    "tensorflow.python.distribute.cluster_resolver.tpu.tpu_cluster_resolver"
)


class TPUClusterResolver:
    """Finds the TPU, be it local chips or remote workers, without importing TensorFlow.

    Construction makes no request. TensorFlow accepts an instance wherever it takes its own.

    Args:
        tpu: "local", `grpc://` addresses or a node name. None or "" finds it.
        zone, project: Where to look a name up; by default, this machine's own.
        job_name: The job that the workers belong to.
        coordinator_name: An extra job in the cluster spec. Without `coordinator_address`,
            a TensorFlow server is started for it.
        coordinator_address: That job's one task.
        credentials: A google-auth or oauth2client object, in place of the default ones.
        service: A Google API client object to look the node up with.
        discovery_url: A discovery document that says where the TPU API is.

    Raises:
        ValueError: There is no TPU here, and none is named.
    """

    def __init__(
        self,
        tpu: TpuArgument = None,
        zone: Text | None = None,
        project: Text | None = None,
        job_name: str = "worker",
        coordinator_name: str | None = None,
        coordinator_address: str | None = None,
        credentials: Any = "default",
        service: Any = None,
        discovery_url: str | None = None,
    ) -> None:
        self._cloud_tpu_client = Client(tpu, zone, project, credentials, service, discovery_url)
        self._tpu = self._cloud_tpu_client.name()
        self.task_type = job_name
        self.task_id: int | None = 0
        self._serialized_topology: bytes | None = None
        self._coordinator_name = coordinator_name
        self._coordinator_address = coordinator_address
        if coordinator_name and not coordinator_address and self._tpu != "local":
            self._start_local_server()

    @staticmethod
    def connect(
        tpu: TpuArgument = None, zone: Text | None = None, project: Text | None = None
    ) -> "TPUClusterResolver":
        """Finds the TPU, connects TensorFlow to it and initializes it."""
        import tensorflow as tf

        resolver = TPUClusterResolver(tpu, zone, project)
        tf.config.experimental_connect_to_cluster(resolver)
        tf.tpu.experimental.initialize_tpu_system(resolver)
        return resolver

    @property
    def environment(self) -> str:
        """Always "": TensorFlow has another value only inside Google."""
        return ""

    def cluster_spec(self) -> Any:
        """The workers, as a `tf.train.ClusterSpec` if TensorFlow is loaded; empty for local chips.

        Raises ValueError if the name cannot be looked up, and RuntimeError if it is not READY.
        """
        train = getattr(sys.modules.get("tensorflow"), "train", None)
        return (ClusterSpec if train is None else train.ClusterSpec)(self._cluster())

    def master(
        self,
        task_type: str | None = None,
        task_id: int | str | None = None,
        rpc_layer: str | None = None,
    ) -> str:
        """The `grpc://` address of a task, by default this object's own; "" for local chips."""
        if self._tpu == "local":
            return ""
        if task_type is None or task_id is None:
            task_type, task_id = self.task_type, self.task_id or 0
        return f"grpc://{self.cluster_spec().task_address(task_type, int(task_id))}"

    def get_master(self) -> str:
        """The same as `master()`."""
        return self.master()

    def get_job_name(self) -> str:
        """The job that the workers belong to."""
        return self.task_type

    def get_coordination_service_leader(self) -> str:
        """The first worker."""
        return f"/job:{self.task_type}/task:0"

    def num_accelerators(
        self, task_type: str | None = None, task_id: int | None = None, config_proto: Any = None
    ) -> dict[str, int]:
        """`{"TPU": n}` for one host. Local chips are counted with no network and no lock.

        Raises RuntimeError if a remote worker does not answer, or if the workers differ.
        """
        if self._tpu == "local":
            return {"TPU": _native.count_local_accelerators()}
        return {"TPU": self.get_tpu_system_metadata().num_of_cores_per_host}

    def get_tpu_system_metadata(self) -> Any:
        """`num_cores`, `num_hosts`, `num_of_cores_per_host`, `topology` and `devices`."""
        metadata = system_metadata.query(self.task_type, self._workers())
        tpu = getattr(sys.modules.get("tensorflow"), "tpu", None)
        return metadata if tpu is None else tpu.experimental.TPUSystemMetadata(*metadata)

    def gcs_devices(self) -> list[str]:
        """Where to run the GCS credentials op: the local CPU, or the CPU of every worker."""
        return _native.gcs_devices(self.task_type, len(self._workers()))

    def gcs_device(self) -> str:
        """The first of `gcs_devices()`."""
        return self.gcs_devices()[0]

    def set_tpu_topology(self, serialized_tpu_topology: bytes) -> None:
        """Keeps the TopologyProto that initializing the TPU returned."""
        self._serialized_topology = serialized_tpu_topology

    @property
    def tpu_hardware_feature(self) -> Any:
        """That topology's hardware features; None until one is set."""
        topology = self._tpu_topology
        return None if topology is None else topology.tpu_hardware_feature

    def __deepcopy__(self, memo: object) -> "TPUClusterResolver":
        return self

    def __getstate__(self) -> dict[str, Any]:
        # A coordinator's server stays with the process that started it.
        return {name: value for name, value in vars(self).items() if name != "_server"}

    def __enter__(self) -> "TPUClusterResolver":
        return self

    def __exit__(self, *exception: object) -> None:
        """There is nothing to release."""

    def __repr__(self) -> str:
        return f"TPUClusterResolver({self._tpu!r}, job_name={self.task_type!r})"

    @property
    def _tpu_topology(self) -> Any:
        if self._serialized_topology is None:
            return None
        from tensorflow.core.protobuf.tpu import topology_pb2

        return topology_pb2.TopologyProto.FromString(self._serialized_topology)

    @_tpu_topology.setter
    def _tpu_topology(self, topology: Any) -> None:
        self._serialized_topology = None if topology is None else topology.SerializeToString()

    def _workers(self) -> list[str]:
        spec = self.cluster_spec()  # A subclass may have its own.
        return list(spec.job_tasks(self.task_type)) if self.task_type in spec.jobs else []

    def _cluster(self) -> dict[str, list[str]]:
        if self._tpu == "local":
            return {}
        cluster = {self.task_type: self._cloud_tpu_client._worker_addresses()}
        if self._coordinator_address:
            cluster[self._coordinator_name or "coordinator"] = [self._coordinator_address]
        return cluster

    def _start_local_server(self) -> None:
        import tensorflow as tf

        host = self._cloud_tpu_client.get_local_ip()
        self._server = tf.distribute.Server({"local": ["0.0.0.0:0"]}, protocol="grpc", start=True)
        self._coordinator_port = tf.compat.as_text(self._server.target).rpartition(":")[2]
        self._coordinator_address = f"{host}:{self._coordinator_port}"

    @staticmethod
    def _get_device_dict_and_cores(devices: Iterable[Any]) -> system_metadata.DeviceDetails:
        return system_metadata.group_by_task(devices)

    @staticmethod
    def _verify_and_return_same_core_count(device_dict: Mapping[Any, Sized]) -> int:
        return system_metadata.common_count(device_dict)


def _register(module: ModuleType) -> None:
    _registration.stop()
    module.TPUClusterResolver.register(TPUClusterResolver)


# TensorFlow checks isinstance(), and only its own class can be told that ours counts.
_registration = AfterImport({TENSORFLOW_RESOLVER_MODULE: _register})
_registration.start()
