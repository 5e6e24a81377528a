"""A link between one client and a server on loopback, which counts its bytes and can go dead."""

import contextlib
import select
import socket
import threading

from rig import PATIENCE


class Relay:
    def __init__(self, port):
        self.bytes_down = 0
        self.dead = False  # Then it swallows everything and closes nothing, like a robot out of range.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(PATIENCE)
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._carry, args=(port,), daemon=True).start()

    def _carry(self, port):
        with self._listener:
            near, _ = self._listener.accept()
        with near, socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(ConnectionError):
            while ready := select.select([near, far], [], [], PATIENCE)[0]:
                if not (data := ready[0].recv(1 << 16)):
                    return
                self.bytes_down += len(data) if ready[0] is far else 0
                if not self.dead:
                    (near if ready[0] is far else far).sendall(data)
