"""The catalogue, links and meshes, through the command and the package alike."""

import copy
import csv
import itertools
import pickle
import tracemalloc
from xml.etree import ElementTree

import pytest

import tpuresolve
from support import ROOT
from tpuresolve.testing import stand_in_devices


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("types", tpuresolve.types),
        ("types v5p --min-hbm 1TB", lambda: tpuresolve.types("v5p", min_hbm=1e12)),
        ("types --chips 64", lambda: tpuresolve.types(chips=64)),
        (
            "topology v4-256 --twisted --links --slices 3",
            lambda: tpuresolve.topology("v4-256", twisted=True, links=True, slices=3),
        ),
        (
            "mesh v6e-32 --axes a=4,b=-1 --slices 2 --bytes 1MiB",
            lambda: tpuresolve.mesh("v6e-32", {"a": 4, "b": -1}, slices=2, bytes=2**20),
        ),
        (
            "mesh --simulate tpu7x-16 --axes a=-1,b=4",
            lambda: tpuresolve.mesh(axes="a=-1,b=4", simulate="tpu7x-16"),
        ),
    ],
)
def test_python_gives_what_the_command_prints(make_host, command, call):
    host, result = make_host(), call()
    assert result.to_dict() == host.report(*command.split())
    assert str(result) == host.tpu_info(*command.split()).stdout
    ElementTree.fromstring(result._repr_html_())


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("mesh v5e-16 --axes data=3,model=-1", "data=2,model=8"),
        ("mesh v5e-16", "--axes data=-1"),
        ("mesh v5e-16 --axes a=-1 --bytes lots", "64MiB"),
        ("topology v5p-128 --twisted", "v5p-4x4x8"),
        ("topology --simulate v5p-128 --twisted", "v5p-4x4x8"),
        ("topology v5e-16 --hops 0,16", "0 to 15"),
        ("types --chips 48", "32 and 64"),
    ],
)
def test_an_impossible_request_names_what_would_work(make_host, command, advice):
    assert advice in make_host().tpu_info(*command.split(), status=2).stderr


def test_neighbours_and_hops(make_host):
    host, shape = make_host(), tpuresolve.topology("v5e-16")
    assert shape.neighbors(5) == [1, 4, 6, 9]
    assert host.report("topology", "v5e-16", "--neighbors", "5")["neighbors"] == [1, 4, 6, 9]
    assert host.tpu_info("topology", "v5e-16", "--hops", "0,15").stdout == "6\n"
    assert tpuresolve.topology("tpu7x-8").hops(0, 1) == 0


def test_a_pod_makes_its_devices_only_when_they_are_read():
    tpuresolve.topology("v4-8")
    tracemalloc.start()
    pod = tpuresolve.topology("tpu7x-18432")
    assert pod == copy.copy(pod) == pickle.loads(pickle.dumps(pod))
    assert "9216 chips" in str(pod)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 18432 * 16
    assert pod.devices[-1] == tpuresolve.Device(18431, [15, 23, 23], 1, 2303)
    assert pod.devices is pod.devices


@pytest.mark.parametrize("shape", ["4x4", (4, 4), [4, 4]])
def test_a_shape_is_text_or_numbers(shape):
    assert tpuresolve.topology("v6e", shape) == tpuresolve.topology("v6e-16")


def test_every_device_kind_leads_to_its_chip():
    table = tpuresolve.types()
    assert list(table) == table.types
    for row in table.generations:
        assert {tpuresolve.chip(name) for name in (row.name, *row.device_kinds)} == {row}
    assert tpuresolve.chip("TPU v5 lite").peak_flops.bf16 == 197e12
    two_devices = tpuresolve.chip("TPU7x")
    assert two_devices.hbm_bytes == 2 * two_devices.per_device.hbm_bytes
    for name in ("NVIDIA H100", ""):
        with pytest.raises(ValueError, match="v5e"):
            tpuresolve.chip(name)


def test_an_axis_name_stays_text():
    name = "<b>&\x1b[2J"
    plan = tpuresolve.mesh("v5e-4", {name: 4})
    assert "\x1b" not in str(plan)
    for markup in (plan.to_svg(), plan._repr_html_()):
        assert "<b>&" in "".join(ElementTree.fromstring(markup).itertext())


def test_the_picture_has_each_device_once_for_each_axis():
    svg = ElementTree.fromstring(tpuresolve.mesh("tpu7x-32", "a=2,b=1,c=16").to_svg())
    dots = [(dot.get("cx"), dot.get("cy")) for dot in svg.iter() if dot.tag.endswith("circle")]
    assert (len(dots), len(set(dots))) == (64, 32)


def test_devices_of_several_slices_are_arranged_and_scored():
    devices = stand_in_devices("v5e-16", slices=2)
    arranged = tpuresolve.arrange_devices(reversed(devices), (-1, 8))
    assert [{device.slice_index for device in row} for row in arranged] == [{0}, {0}, {1}, {1}]
    score, plan = tpuresolve.score_mesh(arranged), tpuresolve.mesh("v5e-16", (-1, 8), slices=2)
    assert (score.axes, score.device_ids) == (plan.axes, plan.device_ids)
    assert score.device_ids == [device.id for device in arranged.flat]
    assert score.to_svg() == plan.to_svg()


def test_stand_ins_come_in_the_order_of_recorded_devices():
    with (ROOT / "tests/data/jax_devices.csv").open() as file:
        recorded = list(csv.DictReader(file))
    compared = 0
    for (name, shape), rows in itertools.groupby(
        recorded, lambda row: (row["accelerator_type"], row["topology"])
    ):
        ids = [int(row["id"]) for row in rows]
        ours = [device.id for device in stand_in_devices(tpuresolve.topology(name, shape))]
        assert [each for each in ours if each in ids] == ids, name
        compared += ids != sorted(ids)
    assert compared


def test_a_twist_counts_only_where_it_is_stated():
    twisted = tpuresolve.topology("v5p-256", twisted=True)
    devices = stand_in_devices(twisted)
    as_plain = tpuresolve.arrange_devices(devices, (32, 4))
    as_twisted = tpuresolve.arrange_devices(devices, (32, 4), topology=twisted)
    assert tpuresolve.score_mesh(as_plain, topology=twisted).axes[1].longest_step == 3
    assert tpuresolve.score_mesh(as_twisted, topology=twisted).axes[1].longest_step == 1


@pytest.mark.parametrize(
    ("command", "picture"),
    [
        ("topology v5p-128", "v5p-128"),
        ("mesh v5e-16 --axes data=2,model=8", "mesh-v5e-16"),
    ],
)
def test_the_pictures_in_the_docs_are_real(make_host, command, picture):
    drawn = make_host().tpu_info(*command.split(), "--svg").stdout
    assert drawn == (ROOT / f"docs/images/{picture}.svg").read_text()
