"""The counterpart of the Cloud TPU client behind TensorFlow's resolver."""

import os
import sys
import time
from collections.abc import Sequence
from typing import Any

from tpuresolve import _native

Text = str | bytes
TpuArgument = Text | Sequence[Text] | None

# Connecting to a cluster asks for the workers several times in a row.
_ADDRESS_CACHE_SECONDS = 2.0
# The absl flags that switch each off, where TensorFlow has defined them.
_FATAL_SYMPTOMS = {"runtime_oom_exit": "OUT_OF_MEMORY", "hbm_oom_exit": "HBM_OUT_OF_MEMORY"}


def _single_target(tpu: TpuArgument) -> object:
    if not isinstance(tpu, list | tuple):
        return tpu
    if not tpu:
        raise ValueError("At least one TPU must be specified.")
    if len(tpu) > 1:
        raise NotImplementedError("Using multiple TPUs in a single session is not yet implemented")
    return tpu[0]


def _access_token(credentials: Any) -> str | None:
    """The current token of a google-auth or an oauth2client credentials object."""
    if credentials is None:
        return None
    if hasattr(credentials, "get_access_token"):
        return str(credentials.get_access_token().access_token)
    if not credentials.valid:
        from google.auth.credentials import with_scopes_if_required
        from google.auth.transport.requests import Request

        credentials = with_scopes_if_required(
            credentials, ["https://www.googleapis.com/auth/cloud-platform"]
        )
        credentials.refresh(Request())
    return str(credentials.token)


class Client:
    """The state of one TPU. Construction makes no request; arguments are the resolver's."""

    def __init__(
        self,
        tpu: TpuArgument = None,
        zone: Text | None = None,
        project: Text | None = None,
        credentials: Any = "default",
        service: Any = None,
        discovery_url: str | None = None,
    ) -> None:
        found = _native.find_target(tpu=_single_target(tpu), zone=zone, project=project)
        kind, text, name, stated_project, stated_zone, self._addresses = found
        if kind == "none":
            raise ValueError(
                "Please provide a TPU Name to connect to. This machine has no TPU chips, and "
                "TPU_NAME is not set; `tpu-info` shows what was looked at."
            )
        self._is_local = kind == "local"
        self._use_api = kind == "name"
        self._tpu = "local" if self._is_local else name or text
        self._stated_place = {"tpu": name, "project": stated_project, "zone": stated_zone}
        self._place: tuple[str, str, str] | None = None
        self._credentials = None if credentials == "default" else credentials
        self._service = service
        self._discovery_url = os.environ.get("TPU_API_DISCOVERY_URL") or discovery_url
        self._tokens = _native.Tokens()
        self._addresses_expire_at = 0.0

    def name(self) -> str:
        """The node's name, the addresses as they were given, or "local"."""
        return self._tpu

    def api_available(self) -> bool:
        """Whether this TPU is looked up by name. If not, the API's facts are None."""
        return self._use_api

    def state(self) -> str | None:
        """Such as "READY" or "PREEMPTED"."""
        return self._text_property("state")

    def health(self) -> str | None:
        """Such as "HEALTHY"."""
        return self._text_property("health")

    def accelerator_type(self) -> str | None:
        """Such as "v3-8"."""
        return self._text_property("acceleratorType")

    def symptoms(self) -> list[dict[str, Any]] | None:
        """The node's recent troubles, as the API lists them."""
        symptoms: list[dict[str, Any]] | None = self._get_tpu_property("symptoms")
        return symptoms

    def runtime_version(self) -> str | None:
        """The software version that the workers run."""
        if self._use_api:
            node = self._fetch_cloud_tpu_metadata()
            version: str | None = node.get("tensorflowVersion") or node.get("runtimeVersion")
            return version
        return None if self._is_local else _native.runtime_version(self._hosts()[0])

    def network_endpoints(self) -> list[dict[str, Any]]:
        """Each worker's `ipAddress` and `port`; RuntimeError unless the node is READY."""
        if not self._use_api:
            pairs = map(_native.split_address, self._addresses)
            return [{"ipAddress": host, "port": str(port)} for host, port in pairs]
        node = self._fetch_cloud_tpu_metadata()
        self._ready_addresses(node)
        return list(
            node.get("networkEndpoints")
            or [{"ipAddress": node["ipAddress"], "port": node.get("port")}]
        )

    def recoverable(self) -> bool:
        """False once the node is preempted or terminated, or has just run out of memory."""
        if not self._use_api:
            return True
        import json

        flags = getattr(sys.modules.get("absl.flags"), "FLAGS", {})
        fatal = [
            symptom
            for flag, symptom in _FATAL_SYMPTOMS.items()
            if flag not in flags or flags[flag].value
        ]
        return _native.is_recoverable(
            json.dumps(self._fetch_cloud_tpu_metadata()), time.time(), fatal
        )

    def wait_for_healthy(self, timeout_s: float = 1200, interval: float = 30) -> None:
        """Polls until the node is healthy or, without the API, until the TPU is ready.

        A READY node that reports no health counts as healthy.
        """
        timed_out = f'Timed out waiting for TPU "{self._tpu}" to become healthy'
        if not self._use_api:
            try:
                _native.wait(until="ready", timeout=timeout_s, tpu=self._tpu)
            except RuntimeError as error:
                raise RuntimeError(f"{timed_out}: {error}") from error
            return
        end = time.time() + timeout_s
        import json

        while not _native.is_healthy(json.dumps(self._fetch_cloud_tpu_metadata())):
            if time.time() + interval > end:
                raise RuntimeError(timed_out)
            time.sleep(interval)

    def configure_tpu_version(self, version: str, restart_type: str = "always") -> None:
        """Has each worker of a TPU Node switch its TensorFlow version."""
        _native.switch_runtime_version(self._hosts(), version, restart_type)

    def get_local_ip(self) -> str:
        """This VM's internal address."""
        return _native.local_ip()

    def __getstate__(self) -> dict[str, Any]:
        # These may hold a token, so a pickled client uses the default credentials.
        secrets = {"_tokens": None, "_credentials": None, "_service": None}
        return vars(self) | secrets | {"_addresses_expire_at": 0.0}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _tokens=_native.Tokens())

    def __copy__(self) -> "Client":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @property
    def _project(self) -> str | None:
        return self._located()[0] if self._use_api else None

    @property
    def _zone(self) -> str | None:
        return self._located()[1] if self._use_api else None

    def _full_name(self) -> str:
        return self._located()[2]

    def _get_tpu_property(self, key: str) -> Any:
        return self._fetch_cloud_tpu_metadata().get(key) if self._use_api else None

    def _text_property(self, key: str) -> str | None:
        value = self._get_tpu_property(key)
        return None if value is None else str(value)

    def _located(self) -> tuple[str, str, str]:
        if self._place is None:
            self._place = _native.locate_node(**self._stated_place)
        return self._place

    def _fetch_cloud_tpu_metadata(self) -> dict[str, Any]:
        import json

        try:
            name = self._full_name()
            if self._service is not None:
                return dict(self._service.projects().locations().nodes().get(name=name).execute())
            token = _access_token(self._credentials)
            options = {"tpu": name, "access_token": token, "tokens": self._tokens}
            return dict(json.loads(_native.fetch_node(self._discovery_url or "", **options)))
        except Exception as error:
            raise ValueError(
                f"Could not lookup TPU metadata from name '{self._tpu}'. {error}"
            ) from error

    def _ready_addresses(self, node: dict[str, Any]) -> list[str]:
        import json

        addresses = _native.ready_addresses(json.dumps(node))
        if not addresses:
            raise RuntimeError(f'TPU "{self._tpu}" is not yet ready; state: "{node.get("state")}"')
        return addresses

    def _worker_addresses(self) -> list[str]:
        """Each worker's "host:port"; none for local chips."""
        if self._use_api and (self._service or time.monotonic() >= self._addresses_expire_at):
            self._addresses = self._ready_addresses(self._fetch_cloud_tpu_metadata())
            self._addresses_expire_at = time.monotonic() + _ADDRESS_CACHE_SECONDS
        return list(self._addresses)

    def _hosts(self) -> list[str]:
        return [_native.split_address(address)[0] for address in self._worker_addresses()]
