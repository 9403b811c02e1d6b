"""A model-written project in the TPU API and in Compute Engine, served on loopback.

Like Google's servers it pages, filters by name and applies field masks.
"""

import re

from support.web import GoogleApi

PROJECT = "projects/example-project"
ZONE = "us-central1-c"
LINK = f"https://www.googleapis.com/compute/v1/{PROJECT}"
SECRET = "made-up-private-key"
CREATED = "2020-01-01T00:00:00.000-08:00"
WINDOW = {"maintenanceStatus": "PENDING", "windowStartTime": "2030-01-02T03:00:00Z"}


def parse_mask(text):
    """`a,b/c,d(e,f)` as nested dictionaries, in which an empty one selects everything."""
    root = {}
    stack, at = [root], root
    for token in re.findall(r"[\w*]+|[(),]", text):
        if token == "(":
            stack.append(at)
        elif token == ")":
            stack.pop()
        elif token == ",":
            at = stack[-1]
        else:
            at = at.setdefault(token, {})
    return root


def masked(value, mask):
    if isinstance(value, list):
        return [masked(item, mask) for item in value]
    if not mask:
        return value
    wanted = {key: mask.get(key, mask.get("*")) for key in value}
    return {key: masked(value[key], part) for key, part in wanted.items() if part is not None}


def refusal(reason):
    details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason}]
    return 403, {"error": {"code": 403, "message": "Refused", "details": details}}


DISABLED = refusal("SERVICE_DISABLED")
DENIED = refusal("IAM_PERMISSION_DENIED")


class Project(GoogleApi):
    def __init__(self, page_size=2):
        self.resources = {}  # By their path after the project's.
        self.members = {}  # By their group's path.
        self.page_size = page_size
        self.unreachable = []  # Zones.
        self.faults = {}  # A reply, or a function that may give one, by a pattern of the path.
        self.replies = []  # Each successful one, with its request.
        super().__init__()

    def add_node(self, name, accelerator_type="v4-8", state="READY", zone=ZONE, **fields):
        node = {
            "acceleratorType": accelerator_type,
            "apiVersion": "V2",
            "state": state,
            "createTime": CREATED,
            "networkEndpoints": [{"ipAddress": "127.0.4.1", "port": 8470}],
            "metadata": {"ssh-keys": SECRET},
        }
        return self._add_to_tpu_api(f"locations/{zone}/nodes/{name}", node | fields)

    def add_queued(self, name, state="WAITING_FOR_RESOURCES", node=None, **spec):
        node = (node or {"acceleratorType": "v5p-128"}) | {"metadata": {"startup-script": SECRET}}
        queued = {"state": {"state": state}, "tpu": {"nodeSpec": [{"node": node, **spec}]}}
        return self._add_to_tpu_api(f"locations/{ZONE}/queuedResources/{name}", queued)

    def add_instance(self, name, machine="ct6e-standard-8t", zone=ZONE, items=None, **fields):
        number = len(self.resources)
        metadata = {"startup-script": SECRET, **(items or {})}
        instance = self.resources[f"zones/{zone}/instances/{name}"] = {
            "name": name,
            "zone": f"{LINK}/zones/{zone}",
            "machineType": f"{LINK}/zones/{zone}/machineTypes/{machine}",
            "status": "RUNNING",
            "creationTimestamp": CREATED,
            "description": SECRET,
            "networkInterfaces": [{"networkIP": f"127.5.{number // 250}.{number % 250 + 1}"}],
            "metadata": {"items": [{"key": key, "value": text} for key, text in metadata.items()]},
            "scheduling": {"provisioningModel": "STANDARD"},
            **fields,
        }
        return instance

    def add_group(
        self,
        name,
        size=4,
        topology="2x2x4",
        machine="tpu7x-standard-4t",
        scope=f"zones/{ZONE}",
        existing=None,
        items=None,
    ):
        """Returns its instances, of which only the first `existing` are made."""
        path = f"{scope}/instanceGroupManagers/{name}"
        template = f"global/instanceTemplates/{name}"
        self.resources[template] = {
            "properties": {
                "machineType": machine,
                "metadata": {"items": [{"key": "ssh-keys", "value": SECRET}]},
            }
        }
        group = self.resources[path] = {
            "name": name,
            "targetSize": size,
            "creationTimestamp": CREATED,
            "instanceTemplate": f"{LINK}/{template}",
        }
        if topology:
            policy = f"regions/{ZONE[:-2]}/resourcePolicies/{name}"
            self.resources[policy] = {"workloadPolicy": {"acceleratorTopology": topology}}
            group["resourcePolicies"] = {"workloadPolicy": f"{LINK}/{policy}"}
        names = [f"{name}-{number:04x}" for number in range(size)]
        self.members[path] = [
            {"instance": f"{LINK}/zones/{ZONE}/instances/{host}", "currentAction": "NONE"}
            for host in names
        ]
        items = {"created-by": f"projects/1234/{path}", **(items or {})}
        return [self.add_instance(host, machine, items=items) for host in names[:existing]]

    def respond(self, request):
        for pattern, fault in list(self.faults.items()):
            if re.search(pattern, request.path):
                reply = fault(request) if callable(fault) else fault
                if reply:
                    return reply
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return 401, {"error": {"message": "Bad token"}}
        api, _, path = request.path.partition(f"/{PROJECT}/")
        query = dict(request.query)
        if (request.method == "POST") != path.endswith("/listManagedInstances"):
            return 405, {"error": {"message": "Wrong method"}}
        body = self._compute(path, query) if api == "/compute/v1" else self._tpu(api, path, query)
        if body is None:
            return 404, {"error": {"message": "Not found"}}
        self.replies.append((request, body))
        return 200, masked(body, parse_mask(query.get("fields", "")))

    def _add_to_tpu_api(self, path, fields):
        self.resources[path] = {"name": f"{PROJECT}/{path}", **fields}
        return self.resources[path]

    def _all(self, pattern):
        matches = re.compile(pattern + "/[^/]+").fullmatch
        return [(path, item) for path, item in list(self.resources.items()) if matches(path)]

    def _page(self, key, items, query):
        start = int(query.get("pageToken", "0").removeprefix("p+/="))
        end = start + min(self.page_size, int(query.get("maxResults", query.get("pageSize", 500))))
        page = {key: items[start:end]} if items[start:end] else {}
        return page | ({"nextPageToken": f"p+/={end}"} if end < len(items) else {})

    def _tpu(self, api, path, query):
        def is_known(item):
            return api == "/v1" or item.get("apiVersion") != "V1"

        _, zone, collection, *name = path.split("/")
        if name:
            item = self.resources.get(path)
            return item if item and is_known(item) else None
        found = self._all(f"locations/{'[^/]+' if zone == '-' else zone}/{collection}")
        page = self._page(collection, [item for _, item in found if is_known(item)], query)
        return page | ({"unreachable": self.unreachable} if zone == "-" else {})

    def _compute(self, path, query):
        match path.split("/"):
            case ["aggregated", collection]:
                page = self._page("items", self._all(f"[^/]+/[^/]+/{collection}"), query)
                scopes = {"zones/asia-east1-a": {"warning": {"code": "NO_RESULTS_ON_PAGE"}}}
                for zone in self.unreachable:
                    scopes[f"zones/{zone}"] = {"warning": {"code": "UNREACHABLE"}}
                for where, item in page.get("items", []):
                    scope = scopes.setdefault(where.rsplit("/", 2)[0], {})
                    scope.setdefault(collection, []).append(item)
                return page | {"items": scopes}
            case ["zones", _, "instances"]:
                name = query.get("filter", "name eq .*").removeprefix("name eq ")
                found = [item for _, item in self._all(path) if re.fullmatch(name, item["name"])]
                return self._page("items", found, query)
            case [*group, "listManagedInstances"] if "/".join(group) in self.members:
                members = [self._with_status(each) for each in self.members["/".join(group)]]
                return self._page("managedInstances", members, query)
        return self.resources.get(path)

    def _with_status(self, member):
        instance = self.resources.get(member["instance"].removeprefix(f"{LINK}/"))
        if instance is None:
            return member | {"currentAction": "CREATING"}
        return member | {"instanceStatus": instance["status"]}


def add_one_of_each(project):
    project.add_node("a-node", "v5litepod-16", schedulingConfig={"spot": True})
    project.add_node("b-old", "v3-8", "PREEMPTED", apiVersion="V1", upcomingMaintenance=WINDOW)
    project.add_node("c-far", "v6e-8", zone="europe-west4-a", health="TIMEOUT")
    project.add_queued("d-queued")
    project.add_instance(
        "e-instance",
        scheduling={"provisioningModel": "SPOT"},
        resourceStatus={"upcomingMaintenance": WINDOW},
    )
    project.add_group("f-group")
    project.add_group("g-regional", 2, "2x4", "ct6e-standard-4t", scope="regions/us-central1")
    project.add_group("h-awaited", existing=0)
    project.add_instance("web-server", "e2-standard-4")
    project.add_group("web-servers", 2, None, "e2-standard-4")
    project.add_group("gpus", 18, "1x72", "a4x-highgpu-4g", existing=0)
