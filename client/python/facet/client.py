import os
import weakref
from typing import Any

from typing_extensions import Self, Unpack

from facet import protocol
from facet.connection import Connection, File, read_token, tls_credentials
from facet.points import Cloud
from facet.request import Options
from facet.result import Result
from facet.stream import Stream


class Client:
    """A connection to Facet's servers. Safe to use from several threads.

    Args:
        address: HOST:PORT or unix:PATH. Calls are spread over the host's addresses. Without one, a private
            facet-server is started from PATH.
        tls: Use TLS, trusting the system's authorities. Implied by each of the next four.
        ca_file: The authorities to trust instead.
        cert_file, key_file: This client's certificate and key, for mutual TLS.
        server_name: The name on the server's certificate, if not the host.
        token, token_file: A bearer token. Without TLS it is sent to this machine only.
        name: Clients on one host with one credential share the workers by name. Default: the process id.
        wait: Seconds to wait for a server that is not up yet.
        reconnect_timeout: Seconds that frames wait for a server to come back.

    Raises:
        FacetError: No server is healthy, or it refuses this client.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        tls: bool = False,
        ca_file: File | None = None,
        cert_file: File | None = None,
        key_file: File | None = None,
        server_name: str | None = None,
        token: str | None = None,
        token_file: File | None = None,
        name: str | None = None,
        wait: float = 0,
        reconnect_timeout: float = 30,
    ) -> None:
        secure = tls or ca_file or cert_file or key_file or server_name
        credentials = tls_credentials(ca_file, cert_file, key_file) if secure else None
        token = read_token(token_file) if token_file else token
        self._connection = Connection(address, credentials, server_name, token, name or str(os.getpid()))
        self.address = self._connection.address
        self._close = weakref.finalize(self, self._connection.close)
        self._reconnect_timeout = reconnect_timeout if address else 0  # A private server does not come back.
        try:
            self._connection.status(wait)
        except BaseException:
            self.close()
            raise

    def segment(self, cloud: Cloud, **options: Unpack[Options]) -> Result:
        """Segments an array of x, y, z rows, a structured array or a sensor_msgs/PointCloud2, of any size."""
        stream = Stream(self._connection, 1, False, self._reconnect_timeout, self)
        return stream._run_alone(stream.submit(cloud, **options))

    def stream(self, *, window: int = 4, newest_wins: bool = False) -> Stream:
        """Opens a pipeline. With `newest_wins`, a new frame drops those that no worker has started."""
        return Stream(self._connection, window, newest_wins, self._reconnect_timeout, self)._start()

    def status(self) -> dict[str, Any]:
        """The version, devices, limits and load of one of the servers."""
        return protocol.plain(self._connection.status())

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
