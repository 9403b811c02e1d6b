"""Every TPU of a project."""

import json
import os
import pty
import threading

import pytest

from support import TPU_INFO
from support.project import DENIED, DISABLED, SECRET, ZONE, add_one_of_each


def rows(listing, *keys):
    return [tuple(row[key] for key in keys) for row in listing["tpus"]]


def messages(listing):
    assert {each["code"] for each in listing["findings"]} == {"list-incomplete"}
    assert not listing["complete"]
    return " ".join(f"{each['message']} {each['fix']}" for each in listing["findings"])


def test_every_kind_is_listed_once_from_all_zones(client, project):
    add_one_of_each(project)
    listing = client.report("list")
    assert rows(listing, "name", "kind", "accelerator_type", "hosts", "state", "zone", "spot") == [
        ("a-node", "node", "v5litepod-16", 4, "READY", ZONE, True),
        ("b-old", "node", "v3-8", 1, "PREEMPTED", ZONE, False),
        ("c-far", "node", "v6e-8", 1, "READY", "europe-west4-a", False),
        ("d-queued", "queued_resource", "v5p-128", 16, "WAITING_FOR_RESOURCES", ZONE, False),
        ("e-instance", "instance", "v6e-8", 1, "RUNNING", ZONE, True),
        ("f-group", "instance_group", "tpu7x-32", 4, "RUNNING", ZONE, False),
        ("g-regional", "instance_group", "v6e-8", 2, "RUNNING", ZONE, False),
        ("h-awaited", "instance_group", "tpu7x-32", 4, "INCOMPLETE", ZONE, False),
    ]
    assert (listing["complete"], listing["findings"]) == (True, [])
    instance = listing["tpus"][4]
    assert instance["maintenance"] == "PENDING from 2030-01-02T03:00:00Z"
    assert instance["created"] == "2020-01-01T08:00:00.000Z"
    assert instance["age_seconds"] > 5 * 365 * 86400
    assert SECRET not in json.dumps(listing)
    assert {request.method for request in project.requests} == {"GET"}


def test_the_table_has_a_line_for_each(client, project):
    add_one_of_each(project)
    result = client.tpu_info("list")
    header, *lines, _, last = result.stdout.splitlines()
    assert header.split() == ["Name", "Kind", "Type", "Zone", "State", "Spot", "Age", "Maintenance"]
    assert len(lines) == 8
    assert "READY (TIMEOUT)" in lines[2]
    assert lines[4].split()[:6] == ["e-instance", "instance", "v6e-8", ZONE, "RUNNING", "yes"]
    assert (last, result.stderr) == ("8 TPUs in all zones of project example-project.", "")


def test_a_zone_narrows_the_list(client, project):
    add_one_of_each(project)
    project.unreachable = ["asia-south1-b"]
    assert rows(client.report("list", "--zone", "Europe-West4-A"), "name") == [("c-far",)]
    listing = client.report("list", "--zone", ZONE)
    assert (len(listing["tpus"]), listing["complete"]) == (7, True)
    assert "region" in client.error("list", "--zone", "us-central1", status=2)["message"]


def test_a_group_runs_only_if_all_its_hosts_do(client, project):
    hosts = project.add_group("down")
    hosts[1]["status"], hosts[3]["status"] = "STAGING", "TERMINATED"
    project.add_group("short", existing=3)
    project.add_group("singles", 3, None, "ct6e-standard-4t")
    project.add_group("vanished", 1)
    del project.resources[f"zones/{ZONE}/instanceGroupManagers/vanished"]
    assert rows(client.report("list"), "name", "accelerator_type", "count", "state") == [
        ("down", "tpu7x-32", 1, "TERMINATED"),
        ("short", "tpu7x-32", 1, "INCOMPLETE"),
        ("singles", "v6e-4", 3, "RUNNING"),
        ("vanished-0000", "tpu7x-8", 1, "RUNNING"),
    ]


def test_a_request_that_was_met_is_listed_as_its_node(client, project):
    project.add_queued("met", "ACTIVE", nodeId="n")
    project.add_node("n")
    shaped = {"acceleratorConfig": {"type": "V5LITE_POD", "topology": "4x8"}}
    project.add_queued("open", node=shaped, multisliceParams={"nodeCount": 3})["spot"] = {}
    assert rows(client.report("list"), "name", "accelerator_type", "count", "spot") == [
        ("n", "v4-8", 1, False),
        ("open", "v5litepod-32", 3, True),
    ]


def test_a_machine_family_newer_than_this_release_is_listed(client, project):
    project.add_instance("next", "tpu12z-standard-4t")
    assert rows(client.report("list"), "name", "accelerator_type") == [("next", None)]


@pytest.mark.parametrize(
    ("faults", "left", "words"),
    [
        ({"queuedResources": DENIED}, 7, "roles/tpu.viewer"),
        ({"aggregated/instanceGroupManagers": DENIED}, 7, "instance groups"),
        ({"resourcePolicies/f-group": DENIED}, 8, "the shape of f-group"),
        ({"queuedResources": (200, {"nextPageToken": "same"})}, 7, "without end"),
    ],
)
def test_what_could_not_be_listed_is_named(client, project, faults, left, words):
    add_one_of_each(project)
    project.faults = faults
    listing = client.report("list", status=3)
    assert len(listing["tpus"]) == left
    assert words in messages(listing)


@pytest.mark.parametrize("api", ["^/v[12]", "^/compute"])
def test_an_api_that_is_disabled_is_no_gap(client, project, api):
    add_one_of_each(project)
    project.faults = {api: DISABLED}
    listing = client.report("list")
    assert (listing["complete"], len(listing["tpus"])) == (True, 4)
    assert [finding["code"] for finding in listing["findings"]] == ["api-disabled"]


def test_zones_that_did_not_answer_are_named(client, project):
    project.unreachable = ["asia-south1-b"]
    assert messages(client.report("list", status=3)).count("asia-south1-b") == 2
    assert client.tpu_info("list", status=3).stdout.startswith("This list is incomplete")


def test_a_group_that_was_cut_off_between_pages_has_no_state(client, project):
    project.add_group("g")
    project.faults["aggregated/instances"] = lambda request: (
        "pageToken" in dict(request.query) and DENIED
    )
    listing = client.report("list", status=3)
    assert rows(listing, "name", "state") == [("g", None)]
    assert "instances" in messages(listing)


def test_listing_nothing_is_an_error_and_finding_nothing_is_not(client, project):
    assert client.report("list")["complete"]
    project.faults["^/"] = DISABLED
    error = client.error("list")
    assert error["code"] == "PERMISSION_DENIED"
    assert "tpu.googleapis.com" in error["message"]
    assert "compute.googleapis.com" in error["message"]


def test_a_list_needs_a_project_and_a_live_host(make_host):
    host = make_host()
    assert "--project" in host.error("list")["message"]
    assert "no project" in host.error("list", "--simulate", "v5e-16")["message"]
    assert "--tpu NAME" in host.error("list", "--tpu", "n", status=2)["message"]


def test_the_apis_are_asked_at_once(client, project):
    together = threading.Barrier(3, timeout=15)

    def meet(_):
        together.wait()

    project.faults["^/v2|aggregated/instances"] = meet
    assert client.report("list")["complete"]


def test_a_page_past_the_size_limit_is_asked_for_in_smaller_ones(client, project):
    project.add_instance("vm")
    project.faults["aggregated/instances"] = lambda request: (
        int(dict(request.query)["maxResults"]) > 50 and (200, " " * (17 << 20))
    )
    listing = client.report("list")
    assert (rows(listing, "name"), listing["complete"]) == ([("vm",)], True)


def test_progress_is_shown_on_a_terminal(client, project):
    add_one_of_each(project)
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as terminal:
        listing = client.start(TPU_INFO, "list", "--json", stderr=theirs, env={"TERM": "xterm"})
        assert len(json.load(listing.stdout)["tpus"]) == 8
        os.close(theirs)
        assert b"read so far" in terminal.read(4096)


def test_python_gets_the_same_list(client, project):
    add_one_of_each(project)
    project.add_instance("<b>")
    source = """
        import tpuresolve
        listing = tpuresolve.list_tpus()
        assert listing.complete and listing.tpus[1].spot
        assert "&lt;b&gt;" in listing._repr_html_()
        assert len(tpuresolve.list_tpus(zone="europe-west4-a").tpus) == 1
        print(listing, end="")
    """
    assert client.python(source) == client.tpu_info("list").stdout
