"""Just enough HTTP/2 for a RawServer to answer with frames that no library would send."""

import select
import socket
import struct

DATA, HEADERS, RESET, SETTINGS = 0, 1, 3, 4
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


def answer(*frames, repeated=None, pause=0.0):
    """Sends each call `frames`, then `repeated` without end."""

    def script(connection):
        receive(connection, PREFACE_BYTES)
        send(connection, 0, SETTINGS, 0, b"")
        streams = set()
        while True:
            if repeated and streams and not select.select([connection], [], [], pause)[0]:
                for stream in streams:
                    send(connection, stream, *repeated)
                continue
            length, kind, flags, stream = struct.unpack(">IBBI", b"\0" + receive(connection, 9))
            receive(connection, length)
            if kind == SETTINGS and not flags & ACK:
                send(connection, 0, SETTINGS, ACK, b"")
            elif kind == RESET:
                streams.discard(stream)
            elif kind in (DATA, HEADERS) and flags & END_STREAM:
                streams.add(stream)
                for frame in frames:
                    send(connection, stream, *frame)

    return script
