"""install_conda.py LIST FOLDER: installs conda packages that are pinned by URL and SHA-256."""

import asyncio
import sys
from pathlib import Path

from rattler import BuildString, PackageRecord, RepoDataRecord, install


def record(line):
    url, _, sha256 = line.partition("#sha256:")
    channel, subdir, file_name = url.rsplit("/", 2)
    name, version, build = file_name.removesuffix(".conda").removesuffix(".tar.bz2").rsplit("-", 2)
    package = PackageRecord(
        name, version, BuildString(build), 0, subdir, sha256=bytes.fromhex(sha256)
    )
    return RepoDataRecord(package, file_name, url, channel)


if __name__ == "__main__":
    pins, folder = map(Path, sys.argv[1:])
    records = [record(line) for line in pins.read_text().splitlines() if line.startswith("https:")]
    asyncio.run(
        install(records, folder.resolve(), cache_dir=folder.parent / "cache", show_progress=False)
    )
