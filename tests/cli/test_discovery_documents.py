"""Our requests and the test server's replies fit Google's own description of its APIs."""

import json
import re
from functools import cache
from importlib.metadata import distribution

import pytest

from support.project import add_one_of_each, parse_mask

JSON_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


@cache
def document(api):
    path = f"googleapiclient/discovery_cache/documents/{api}.json"
    return json.loads(distribution("google-api-python-client").locate_file(path).read_text())


def methods(resource):
    yield from resource.get("methods", {}).values()
    for inner in resource.get("resources", {}).values():
        yield from methods(inner)


@cache
def routes(api):
    described = document(api)
    return [
        (method, f"/{described['servicePath']}{method['flatPath']}".split("/"))
        for method in methods(described)
    ]


def method_of(api, request):
    parts = request.path.split("/")
    (found,) = [
        method
        for method, pattern in routes(api)
        if method["httpMethod"] == request.method
        and len(pattern) == len(parts)
        and all(a == b or re.fullmatch(r"{\w+}", a) for a, b in zip(pattern, parts, strict=True))
    ]
    return found


def resolved(api, schema):
    return document(api)["schemas"][schema["$ref"]] if "$ref" in schema else schema


def member(schema, key):
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    assert found is not None, f"{schema.get('id')} has no {key}"
    return found


def check_value(api, schema, value):
    schema = resolved(api, schema)
    assert type(value) is JSON_TYPES[schema["type"]], (schema, value)
    assert value in schema.get("enum", [value])
    if isinstance(value, list):
        for item in value:
            check_value(api, schema["items"], item)
    elif isinstance(value, dict):
        for key, item in value.items():
            check_value(api, member(schema, key), item)


def check_mask(api, schema, mask):
    schema = resolved(api, resolved(api, schema).get("items", schema))
    for key, inner in mask.items():
        check_mask(api, member(schema, key), inner)


def test_every_call_and_reply_is_as_google_describes_it(client, project):
    add_one_of_each(project)
    project.unreachable = ["asia-south1-b"]
    project.add_queued("many", multisliceParams={"nodeCount": 2, "nodeIdPrefix": "m"})["spot"] = {}
    project.add_queued("lost", "FAILED", nodeId="n")["state"]["failedData"] = {
        "error": {"message": "No capacity"}
    }
    client.report("list", status=3)
    client.report("list", "--zone", "us-central1-c")
    for name in ("a-node", "b-old", "d-queued", "e-instance", "f-group", "g-regional", "h-awaited"):
        client.report("--tpu", name)

    called = set()
    for request, reply in project.replies:
        api = "compute.v1" if request.path.startswith("/compute/") else f"tpu.{request.path[1:3]}"
        method = method_of(api, request)
        called.add(method["id"])
        for name, _ in request.query:
            # returnPartialSuccess is recommended in the text, and missing from the parameters.
            known = method["parameters"] | document(api)["parameters"]
            assert name in known or f"`{name}`" in method["description"]
        check_mask(api, method["response"], parse_mask(dict(request.query).get("fields", "")))
        # The server gives v1 the fields of v2, of which the product reads only those present.
        if api != "tpu.v1":
            check_value(api, method["response"], reply)
    assert len(called) == 14, sorted(called)


@pytest.mark.parametrize("instance", [{"state": "RUNNING"}, {"status": "READY"}, {"name": 1}])
def test_a_reply_that_does_not_fit_is_caught(instance):
    with pytest.raises(AssertionError):
        check_value("compute.v1", {"$ref": "Instance"}, instance)
