"""A webhook's receiver and a reader of the event stream, as cheap as they can be, on loopback."""

from __future__ import annotations

import re
import socket
import threading
from contextlib import suppress

from sidecar import HOST, Sidecar

LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Receiver:
    """Registers itself as a webhook, and counts its deliveries."""

    def __init__(self, s: Sidecar) -> None:
        self.count = 0
        listener = socket.create_server((HOST, 0))
        threading.Thread(target=self._serve, args=[listener], daemon=True).start()
        reply = s.request("/v1/webhooks", {"url": f"http://{HOST}:{listener.getsockname()[1]}/"})
        if reply.status != 201:
            raise RuntimeError(f"cannot add a webhook: {reply}")

    def _serve(self, listener: socket.socket) -> None:
        while True:
            with listener.accept()[0] as connection, suppress(OSError):
                self._answer(connection)

    def _answer(self, connection: socket.socket) -> None:
        received = b""
        while chunk := connection.recv(1 << 16):
            received += chunk
            head, _, body = received.partition(b"\r\n\r\n")
            if (length := LENGTH.search(head)) and len(body) >= int(length[1]):
                received, self.count = b"", self.count + 1
                connection.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")


def open_stream(s: Sidecar) -> socket.socket:
    """A reader that is stuck until somebody reads from it."""
    stream = socket.create_connection((HOST, s.port))
    headers = "".join(f"{name}: {value}\r\n" for name, value in (s.headers | {"Host": HOST}).items())
    stream.sendall(f"GET /v1/events/stream HTTP/1.1\r\n{headers}\r\n".encode())
    return stream


class Reader:
    """Follows the event stream, and counts its events."""

    def __init__(self, s: Sidecar) -> None:
        self.count = 0
        threading.Thread(target=self._read, args=[open_stream(s)], daemon=True).start()

    def _read(self, stream: socket.socket) -> None:
        with stream, suppress(OSError):
            while chunk := stream.recv(1 << 20):
                self.count += chunk.count(b"\ndata:")
