"""HTTP servers on loopback: any handler, a metadata server, and Google's APIs."""

import json
import socketserver
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "ya29.made-up-secret"
ACCOUNT = "trainer@example-project.iam.gserviceaccount.com"
SCOPES = "https://www.googleapis.com/auth/"


@dataclass
class Request:
    method: str
    path: str
    query: list
    headers: dict
    body: str

    @property
    def form(self):
        return dict(parse_qsl(self.body))


class HttpServer:
    """Calls `respond(request)` for a status, a body (text, or else JSON) and perhaps headers."""

    def __init__(self, respond=None, host="127.0.0.1", port=0, tls=None):
        self.requests = []
        respond = respond or self.respond
        seen = self.requests

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(self.command, url.path, parse_qsl(url.query), headers, body)
                seen.append(request)
                status, content, *extra = respond(request)
                data = (content if isinstance(content, str) else json.dumps(content)).encode()
                self.send_response(status)
                for name, value in dict(*extra, **{"Content-Length": len(data)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_CONNECT = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

            def server_bind(self):
                # The base class would look its own name up.
                socketserver.TCPServer.server_bind(self)

            def handle_error(self, *_):
                pass  # Clients under test hang up on purpose.

        self._server = Server((host, port), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_address[1]
        self.address = f"{host}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def tpu_attributes(accelerator_type, hosts=("127.0.1.1",), worker=0, **tpu_env):
    """The instance attributes of a VM that the TPU API made."""
    lines = {"ACCELERATOR_TYPE": accelerator_type, "WORKER_ID": worker, "NODE_ID": "example-node"}
    return {
        "accelerator-type": accelerator_type,
        "agent-worker-number": str(worker),
        "worker-network-endpoints": ",".join(f"unknown:unknown:{host}" for host in hosts),
        "tpu-env": "".join(f"{key}: '{value}'\n" for key, value in (lines | tpu_env).items()),
    }


class MetadataServer(HttpServer):
    def __init__(self, attributes=None, scopes=("cloud-platform",), **where):
        zone = "projects/1/zones/us-central1-c"
        self.failures = []  # Statuses to answer the next requests with.
        self._changed = threading.Condition()
        self._closed = False
        self.values = {
            "instance/": {"zone": zone, "attributes": attributes or {}},
            "instance/zone": zone,
            "instance/preempted": "FALSE",
            "instance/maintenance-event": "NONE",
            "instance/network-interfaces/0/ip": "127.0.2.1",
            "instance/service-accounts/default/": {
                "email": ACCOUNT,
                "scopes": [SCOPES + scope for scope in scopes],
            },
            "instance/service-accounts/default/token": {"access_token": TOKEN, "expires_in": 3599},
            "project/project-id": "example-project",
            **{f"instance/attributes/{key}": value for key, value in (attributes or {}).items()},
        }
        super().__init__(**where)

    def set(self, key, value):
        with self._changed:
            self.values[key] = value
            self._changed.notify_all()

    def polls(self, key):
        return [each for each in self.requests if each.path.endswith(key) and each.query]

    def respond(self, request):
        flavor = {"Metadata-Flavor": "Google"}
        key = request.path.removeprefix("/computeMetadata/v1/")
        if self.failures:
            return self.failures.pop(0), "Try later", flavor
        if request.headers.get("metadata-flavor") != "Google":
            return 403, "No flavor", flavor
        if key not in self.values:
            return 404, "<!DOCTYPE html>Not found", flavor
        query = dict(request.query)

        def etag():
            return str(abs(hash(str(self.values[key]))))

        if query.get("wait_for_change") == "true":
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or etag() != query["last_etag"], int(query["timeout_sec"])
                )
        if self._closed:
            raise ConnectionAbortedError
        return 200, self.values[key], flavor | {"ETag": etag()}

    def close(self):
        super().close()
        with self._changed:
            self._closed = True
            self._changed.notify_all()


def node(addresses, accelerator_type="v3-8", state="READY", api_version="V1", **fields):
    endpoints = [
        {"ipAddress": address.split(":")[0], "port": int(address.split(":")[1])}
        for address in addresses
    ]
    return {
        "acceleratorType": accelerator_type,
        "state": state,
        "apiVersion": api_version,
        "networkEndpoints": endpoints,
        **fields,
    }


class GoogleApi(HttpServer):
    """The TPU API and the storage API, in one."""

    def __init__(self, nodes=None, buckets=None, tokens=(TOKEN,), **where):
        self.nodes = nodes or {}
        self.buckets = buckets or {}
        self.tokens = tokens
        self.failures = []
        super().__init__(**where)

    def respond(self, request):
        if self.failures:
            return self.failures.pop(0), {"error": {"message": "Made to fail"}}
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return 401, {"error": {"message": "Bad token"}}
        version, *parts = request.path.strip("/").split("/")
        if version == "storage" and parts[2] in self.buckets:
            held = [
                name for _, name in request.query if name.split(".")[-1] in self.buckets[parts[2]]
            ]
            return 200, {"permissions": held} if held else {}
        found = self.nodes.get(parts[-1]) if parts[-2] == "nodes" else None
        if found and (version == "v1" or found.get("apiVersion") != "V1"):
            return 200, found
        return 404, {"error": {"message": "Not found"}}
