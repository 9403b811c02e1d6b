"""PJRT's own header, and a plug-in that is built on it."""

import sysconfig
from pathlib import Path

from support import ROOT
from support.installing import run


def include_folder(folder):
    """A folder with only XLA's headers, since TensorFlow's also has another Abseil."""
    wheel = Path(sysconfig.get_path("purelib"), "tensorflow/include")
    (folder / "pjrt").mkdir()
    (folder / "pjrt/xla").symlink_to(wheel / "xla")
    return folder / "pjrt"


def build_plugin(folder, includes):
    library = folder / "libtpu.so"
    source = ROOT / "tests/programs/pjrt_plugin.c"
    run("cc", "-shared", "-fPIC", "-Wall", "-Werror", "-isystem", includes, source, "-o", library)
    return library
