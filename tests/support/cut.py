"""A network between a browser and a server on loopback, which can really be cut."""

import socket
import socketserver
from contextlib import suppress
from select import select
from threading import Thread


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        line, browser = self.server, self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", line.port)) as server:
            while not line.is_cut:
                for source in select([browser, server], [], [], 0.05)[0]:
                    data = source.recv(65536)
                    if not data or line.is_cut or (source is server and line.loses_replies):
                        return
                    (server if source is browser else browser).sendall(data)


class Line(socketserver.ThreadingTCPServer):
    """With `is_cut`, nothing passes. With `loses_replies`, the server does the work and is not heard."""

    daemon_threads = True
    request_queue_size = 64
    is_cut = loses_replies = False

    def __init__(self, live):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.port, self.url = live.port, f"http://127.0.0.1:{self.server_address[1]}"
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.is_cut = True
        self.shutdown()
        self.server_close()
