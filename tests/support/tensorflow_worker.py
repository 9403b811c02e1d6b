"""A real `tf.distribute.Server`, under the job name that TPU Nodes use."""

import sys

from support import eventually, free_port, listens


def start(host, imports="tensorflow"):
    """Starts it on `host`, and returns its address."""
    port = free_port()
    cluster = {"tpu_worker": [f"localhost:{port}"]}
    source = f"import {imports}, tensorflow as tf; tf.distribute.Server({cluster}).join()"
    host.start(sys.executable, "-c", source)
    eventually(lambda: listens("127.0.0.1", port), "TensorFlow's server", seconds=180)
    return f"127.0.0.1:{port}"
