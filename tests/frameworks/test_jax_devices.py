import pytest


@pytest.mark.parametrize("first", ["tpuresolve", "jax"])
def test_jax_gets_a_cpu_device_for_each_tpu_device(make_host, first):
    make_host().python(f"""
        import {first}, pytest, tpuresolve.testing
        shape = tpuresolve.testing.simulate_jax_devices("v5e-16")
        import jax
        mesh = jax.make_mesh(shape.chip_bounds[:2], ("x", "y"))
        sharding = jax.NamedSharding(mesh, jax.sharding.PartitionSpec("x", "y"))
        array = jax.device_put(jax.numpy.ones((8, 8)), sharding)
        assert [shard.data.shape for shard in array.addressable_shards] == [(2, 2)] * 16
        with pytest.raises(tpuresolve.TpuResolveError, match="already"):
            tpuresolve.testing.simulate_jax_devices("v4-8")
    """)


def test_the_line_that_mesh_prints_gives_the_planned_mesh(make_host):
    make_host().python("""
        import tpuresolve.testing
        tpuresolve.testing.simulate_jax_devices("v5e-16")
        plan = tpuresolve.mesh("v5e-16", "data=-1,model=8")
        line = str(plan).splitlines()[-1]
        exec(line.removesuffix(")") + ', topology="v5e-16")')
        assert dict(mesh.shape) == {"data": 2, "model": 8}
        assert [device.id for device in mesh.devices.flat] == plan.device_ids
    """)
