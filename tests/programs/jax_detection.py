"""jax_detection.py HOST...: on a host of a v4-32, JAX finds the same job aided as unaided."""

import os
import random
import sys
from unittest import mock

from jax._src.clusters import ClusterEnv

import tpuresolve

choose = random.Random(17).choice


def detected():
    address = os.environ.get("JAX_COORDINATOR_ADDRESS")
    return ClusterEnv.auto_detect_unset_distributed_params(address, None, None, None, None, 1)[:3]


def platform():
    container = {
        "TPU_SKIP_MDS_QUERY": "1",
        "TPU_ACCELERATOR_TYPE": "v4-32",
        "TPU_WORKER_HOSTNAMES": ",".join(choose([sys.argv[1:], sys.argv[:0:-1]])),
        "TPU_WORKER_ID": choose("0123"),
    }
    multislice = {
        "MEGASCALE_NUM_SLICES": "2",
        "MEGASCALE_SLICE_ID": "1",
        "MEGASCALE_COORDINATOR_ADDRESS": "127.0.2.1",
    }
    return choose([{}, container, container | multislice])


def scheduler():
    rank = choose("0123")
    slurm = {
        "SLURM_JOB_ID": "5",
        "SLURM_STEP_NODELIST": "n[1-4]",
        "SLURM_NTASKS": "4",
        "SLURM_PROCID": rank,
        "SLURM_LOCALID": "0",
    }
    mpi = {
        "OMPI_MCA_orte_hnp_uri": "1531576320.0;tcp://127.0.1.7:34911",
        "OMPI_COMM_WORLD_SIZE": "4",
        "OMPI_COMM_WORLD_RANK": rank,
        "OMPI_COMM_WORLD_LOCAL_RANK": "0",
    }
    return choose([{}, {}, slurm, mpi])


for _ in range(60):
    env = platform() | scheduler() | choose([{}, {}, {"JAX_COORDINATOR_ADDRESS": "127.0.1.9:1234"}])
    with mock.patch.dict(os.environ, env):
        unaided = detected()
        settings = tpuresolve.launch("jax")
        settings.apply()
        assert detected() == unaided == tuple(settings.jax_arguments.values()), (
            env,
            unaided,
            settings,
        )
    with mock.patch.dict(os.environ, platform()):
        settings = tpuresolve.launch("jax", **choose([{"this_host": True}, {"chips": [1]}]))
        settings.apply()
        assert detected() == (settings.coordinator_address, 1, 0), (os.environ, settings)
