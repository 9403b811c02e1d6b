"""The catalogue and the meshes, held against the installed JAX."""


def test_the_catalogue_agrees_with_jax_but_for_known_reasons(make_host):
    make_host().python("""
        import math
        import tpuresolve
        from jax.experimental.pallas import tpu

        DOCS = "Google's docs give another figure, and they win"
        UNUSED = "Google's docs give the bf16 figure; JAX says 0, as the type gains nothing"
        EXCEPTIONS = {
            ("v2", "memory"): "JAX reads the paper's 16 GiB as 16e9 bytes",
            ("v2", "bandwidth"): "the paper says 700 GB/s, and JAX 716",
            ("v3", "bandwidth"): DOCS,
            ("v3", "bf16"): DOCS,
            ("v4", "bandwidth"): DOCS,
            ("v4", "int8"): UNUSED,
            ("v5p", "bandwidth"): DOCS,
            ("v5p", "fp8"): UNUSED,
            ("8t", "bandwidth"): "Google's announcement says 6528 GB/s, and JAX 6400",
        }
        differing, compared = set(), set()
        for version in tpu.ChipVersion:
            (ours,) = tpuresolve.types(version.value).generations
            theirs = tpu.get_tpu_info_for_chip(version, 1)
            cores = version.num_physical_tensor_cores_per_chip
            assert ours.cores_per_chip == cores, ours.name
            assert ours.devices_per_chip == (1 if version.supports_megacore else cores), ours.name
            pairs = {
                "memory": (ours.chip.hbm_bytes, theirs.hbm_capacity_bytes),
                "bandwidth": (ours.chip.hbm_bytes_per_second, theirs.mem_bw_bytes_per_second),
            }
            for kind in ("bf16", "int8", "fp8", "int4"):
                per_core = getattr(theirs, f"{kind}_ops_per_second")
                pairs[kind] = getattr(ours.chip.peak_flops, kind), per_core
            compared.add(ours.name)
            # JAX rounds to three digits, and counts one core.
            differing |= {
                (ours.name, figure)
                for figure, (per_chip, per_core) in pairs.items()
                if not math.isclose(per_chip or 0, per_core * cores, rel_tol=0.005)
            }
        assert len(compared) >= 10
        expected = {key for key in EXCEPTIONS if key[0] in compared}
        assert differing == expected, differing ^ expected
    """)


def test_no_mesh_is_worse_than_jaxs(make_host):
    make_host().python("""
        import random
        import numpy as np
        import tpuresolve
        from jax.experimental import mesh_utils
        from tpuresolve.testing import stand_in_devices

        def steps(mesh, shape):
            coords = np.array([d.coords for d in mesh.flat]).reshape(*mesh.shape, 3)
            gaps = [abs(coords - np.roll(coords, 1, axis)) for axis in range(mesh.ndim)]
            around = [np.where(shape.wrap, np.minimum(g, shape.chip_bounds - g), g) for g in gaps]
            return [int(gap.sum(-1).max()) for gap in around]

        def any_sizes(count):
            sizes = []
            for _ in range(pick.randrange(4)):
                sizes.append(pick.choice([n for n in range(1, 33) if count % n == 0]))
                count //= sizes[-1]
            return [count, *sizes]

        pick = random.Random(1)
        types = "v2-8 v3-32 v3-128 v4-16 v4-64 v4-384 v5e-4 v5e-8 v5e-4x2 v5e-16 v6e-32 v6e-128"
        types += " v5p-16 v5p-128 v5p-4x12x12 v5p-8x4x4 v5p-256_twisted v4-512_twisted"
        types += " tpu7x-2 tpu7x-8 tpu7x-32 tpu7x-64 tpu7x-384"
        for name in types.split():
            shape = tpuresolve.topology(name)
            devices = stand_in_devices(shape)
            for sizes in {tuple(any_sizes(len(devices))) for _ in range(20)}:
                meshes = [
                    tpuresolve.arrange_devices(devices, sizes, topology=shape),
                    mesh_utils.create_device_mesh(sizes, devices, allow_split_physical_axes=True),
                ]
                assert set(meshes[0].flat) == set(devices)
                ours, theirs = (
                    [axis.longest_step for axis in tpuresolve.score_mesh(mesh, topology=shape).axes]
                    for mesh in meshes
                )
                assert ours[-1] <= theirs[-1] and max(ours) <= max(theirs), (name, sizes)
                if not shape.twisted:
                    assert [ours, theirs] == [steps(mesh, shape) for mesh in meshes], (name, sizes)
    """)


def test_ppermute_moves_each_shard_to_a_neighbouring_chip(make_host):
    make_host().python("""
        import jax, numpy as np, pytest, tpuresolve
        from tpuresolve.testing import simulate_jax_devices

        shape = simulate_jax_devices("v5e-16")
        axes = {"data": 2, "model": 8}
        with pytest.raises(ValueError, match="no TPU coordinates"):
            tpuresolve.arrange_devices(jax.devices(), axes)
        devices = tpuresolve.arrange_devices(jax.devices(), axes, topology=shape)
        mesh = jax.sharding.Mesh(devices, tuple(axes))
        assert tpuresolve.score_mesh(mesh, topology=shape) == tpuresolve.mesh("v5e-16", axes)

        def hops_travelled(mesh):
            spec = jax.sharding.PartitionSpec("data", "model")
            ring = [(i, (i + 1) % 8) for i in range(8)]
            send = lambda shard: jax.lax.ppermute(shard, "model", ring)
            shift = jax.shard_map(send, mesh=mesh, in_specs=spec, out_specs=spec)
            senders = jax.jit(shift)(jax.device_put(mesh.device_ids, jax.NamedSharding(mesh, spec)))
            return [shape.hops(s.data.item(), s.device.id) for s in senders.addressable_shards]

        assert hops_travelled(mesh) == [1] * 16
        in_rows = jax.sharding.Mesh(np.reshape(jax.devices(), (2, 8)), tuple(axes))
        assert max(hops_travelled(in_rows)) == 4
    """)
