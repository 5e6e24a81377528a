"""The gRPC channel, its credentials and the private server."""

import ipaddress
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc

from facet import protocol
from facet.errors import FacetError

File = str | os.PathLike[str]

_CHANNEL_OPTIONS = {
    "grpc.service_config": json.dumps(
        {"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}
    ),
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2_000,
    "grpc.enable_retries": 0,
    "grpc.use_local_subchannel_pool": 1,
}
_STATUS_TIMEOUT_S = 10


def is_local(address: str) -> bool:
    if address.startswith("unix:"):
        return True
    host = address.rpartition(":")[0].strip("[]")
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def read_token(path: File) -> str:
    for line in Path(path).read_text(encoding="utf-8-sig").splitlines():
        if line.strip() and not line.strip().startswith("#"):
            return line.strip()
    raise ValueError(f"{path} holds no token")


def tls_credentials(ca_file: File | None, cert_file: File | None, key_file: File | None) -> grpc.ChannelCredentials:
    if (cert_file is None) != (key_file is None):
        raise ValueError("cert_file and key_file go together")
    ca, key, cert = (Path(path).read_bytes() if path else None for path in (ca_file, key_file, cert_file))
    return grpc.ssl_channel_credentials(ca, key, cert)


class PrivateServer:
    """A facet-server on a socket that only this user can open. It stops when its input closes, so also if we die."""

    def __init__(self) -> None:
        program = shutil.which("facet-server")
        if program is None:
            raise FacetError("no address was given, and there is no facet-server on PATH to start", "UNAVAILABLE")
        self._folder = tempfile.mkdtemp(prefix="facet-")
        self.address = f"unix:{self._folder}/socket"
        # In its own session, so that interrupting a notebook's cell does not stop it.
        self._process = subprocess.Popen(
            [program, "--private", "--listen", self.address],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        said = self._process.stdout.readline().decode(errors="replace").strip() if self._process.stdout else ""
        if said != "ready":
            self.stop()
            cause = said or f"exit code {self._process.returncode}"
            raise FacetError(f"{program} did not start: {cause}", "UNAVAILABLE")

    def stop(self) -> None:
        self._process.terminate()  # A forked child of ours may hold its input open.
        self._process.communicate()
        shutil.rmtree(self._folder, ignore_errors=True)


class Connection:
    def __init__(
        self,
        address: str | None,
        credentials: grpc.ChannelCredentials | None,
        server_name: str | None,
        token: str | None,
        name: str,
    ) -> None:
        if token and address and not credentials and not is_local(address):
            raise ValueError(f"a token is not sent to {address} in the clear; pass tls=True or ca_file")
        if token and not (token.isascii() and token.isprintable()):
            raise ValueError("the token must be printable ASCII")
        if not address and credentials:
            raise ValueError("TLS needs an address")
        self._owner = os.getpid()
        self._server = None if address else PrivateServer()
        self.address = self._server.address if self._server else str(address)
        options = {**_CHANNEL_OPTIONS, "grpc.enable_http_proxy": int(not is_local(self.address))}
        if server_name:
            options["grpc.ssl_target_name_override"] = server_name
        if credentials:
            self._channel = grpc.secure_channel(self.address, credentials, list(options.items()))
        else:
            self._channel = grpc.insecure_channel(self.address, list(options.items()))
        self._metadata = (("facet-client", name), *([("authorization", f"Bearer {token}")] if token else []))
        self._status: Any = self._channel.unary_unary(
            "/facet.v1.Facet/GetStatus", response_deserializer=protocol.ServerStatus.FromString
        )
        self._stream: Any = self._channel.stream_stream(
            "/facet.v1.Facet/SegmentStream",
            response_deserializer=protocol.StreamResponse.FromString,
        )

    def call(self, requests: Iterator[bytes]) -> Any:
        return self._stream(requests, metadata=self._metadata)

    def status(self, wait: float = 0) -> Any:
        """Asks a healthy server, trying for `wait` seconds while there is none."""
        give_up = time.monotonic() + wait
        while True:
            try:
                return self._status(b"", timeout=_STATUS_TIMEOUT_S, metadata=self._metadata)
            except grpc.RpcError as error:
                failure = self.failure_of(error)
            if failure.code != "UNAVAILABLE" or time.monotonic() >= give_up:
                raise failure
            time.sleep(0.05)

    def failure_of(self, error: grpc.RpcError) -> FacetError:
        return FacetError(f"{self.address}: {error.details()}", error.code().name)

    def close(self) -> None:
        if os.getpid() != self._owner:
            return
        self._channel.close()
        if self._server:
            self._server.stop()
