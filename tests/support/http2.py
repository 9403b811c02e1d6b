"""Just enough HTTP/2 for a RawServer to answer with frames that no library would send."""

import socket
import struct
import time

from support.faults import stay_silent

DATA, HEADERS, SETTINGS = 0, 1, 4
END_STREAM = ACK = 1
END_HEADERS = 4
PREFACE_BYTES = 24


def send(connection, stream, kind, flags, payload):
    head = struct.pack(">I", len(payload))[1:] + struct.pack(">BBI", kind, flags, stream)
    connection.sendall(head + payload)


def receive(connection, count):
    data = connection.recv(count, socket.MSG_WAITALL) if count else b""
    if len(data) < count:
        raise ConnectionError
    return data


def await_call(connection):
    """Reads to the end of the first call, and returns its stream."""
    receive(connection, PREFACE_BYTES)
    send(connection, 0, SETTINGS, 0, b"")
    while True:
        length, kind, flags, stream = struct.unpack(">IBBI", b"\0" + receive(connection, 9))
        receive(connection, length)
        if kind == SETTINGS and not flags & ACK:
            send(connection, 0, SETTINGS, ACK, b"")
        elif kind in (DATA, HEADERS) and flags & END_STREAM:
            return stream


def answer(*frames, repeated=None, pause=0.0):
    """Sends `frames`, then `repeated` without end, or else waits for the client to leave."""

    def script(connection):
        stream = await_call(connection)
        for frame in frames:
            send(connection, stream, *frame)
        while repeated:
            send(connection, stream, *repeated)
            time.sleep(pause)
        stay_silent(connection)

    return script
