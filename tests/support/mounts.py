"""A mount whose server never answers, as a dead NFS or gcsfuse does."""

import os

from support.host import Host

# The kernel waits for the reply to its first message before it serves anything.
_SCRIPT = """
exec 9<>/dev/.real/fuse
mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 dead "$0" || exit 99
"$@" 9<&-
"""


def with_dead_mount(host: Host, *command):
    """The mount's path, and a command line that runs `command` beside it."""
    folder = host.root / "dead"
    os.makedirs(folder, exist_ok=True)
    return folder, ["sh", "-c", _SCRIPT, folder, *command]
