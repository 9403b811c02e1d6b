"""Peers that misbehave below the level of any server library."""

import contextlib
import ctypes
import socket
import struct
import threading


class RawServer:
    """Runs `script(connection)` for each client, once it has sent something."""

    def __init__(self, script, port=0):
        self._listener = socket.create_server(("127.0.0.1", port), backlog=256)
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self._accept, args=(script,), daemon=True).start()

    def _accept(self, script):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(script, connection), daemon=True).start()

    @staticmethod
    def _serve(script, connection):
        with connection, contextlib.suppress(OSError):
            if connection.recv(1, socket.MSG_PEEK):
                script(connection)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def stay_silent(connection):
    while connection.recv(65536):
        pass


def black_hole(host, port):
    """A port that drops every packet, as a firewall or a dead host does."""
    attach_filter, return_constant = 26, 0x06
    hole = socket.create_server((host, port))
    drop_all = ctypes.create_string_buffer(struct.pack("HBBI", return_constant, 0, 0, 0))
    hole.setsockopt(
        socket.SOL_SOCKET, attach_filter, struct.pack("HP", 1, ctypes.addressof(drop_all))
    )
    return hole


def silent_name_server():
    """Takes the queries that a Host's resolv.conf sends to loopback, and answers none."""
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind(("127.0.0.1", 53))
    return server
