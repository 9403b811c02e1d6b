"""Loads the named parts into one process, in order, and uses all of them after each.

Usage: guest.py C_LIBRARY PART...  The environment must name a TPU with eight devices.
"""

import ctypes
import importlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor


def load_c_library():
    library = ctypes.CDLL(sys.argv[1])

    def count():
        text = ctypes.c_char_p()
        code = library.tpuresolve_resolve(b'{"timeout": 60}', ctypes.byref(text))
        report = json.loads(text.value)
        library.tpuresolve_free(text)
        assert code == 0, report
        return report["num_accelerators"]

    return count


def load_extension():
    tpuresolve = importlib.import_module("tpuresolve")
    return lambda: tpuresolve.resolve(timeout=60).num_accelerators


def load_tensorflow():
    tf = importlib.import_module("tensorflow")
    # Its libraries export their own curl and BoringSSL. Some programs make them global.
    for name in ("libtensorflow_framework.so.2", "libtensorflow_cc.so.2"):
        ctypes.CDLL(os.path.join(os.path.dirname(tf.__file__), name), os.RTLD_GLOBAL)
    return lambda: int(tf.reduce_sum(tf.ones(8)))


def load_jax():
    numpy = importlib.import_module("jax.numpy")
    return lambda: int(numpy.ones(8).sum())


LOADERS = {
    "c": load_c_library,
    "extension": load_extension,
    "tensorflow": load_tensorflow,
    "jax": load_jax,
}
parts = {}
for part in sys.argv[2:]:
    parts[part] = LOADERS[part]()
    assert [use() for use in parts.values()] == [8] * len(parts)

ours = [parts["c"], parts["extension"]]
with ThreadPoolExecutor(32) as pool:
    assert list(pool.map(lambda use: use(), ours * 16)) == [8] * 32
if os.fork() == 0:
    os._exit(0 if [use() for use in ours] == [8, 8] else 1)
assert os.wait()[1] == 0
print("all parts work")
