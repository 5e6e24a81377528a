"""Real server processes, and a client that can break every rule of the protocol."""

import json
import os
import queue
import subprocess
import time
import urllib.request
from functools import cache
from pathlib import Path

import grpc
import numpy as np
from google.protobuf import descriptor_pb2, message_factory

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FACET_BUILD", ROOT / "build")).resolve()
PATIENCE = 60  # Seconds. Only a failing test waits this long.
ECHO, GATE, OUT_OF_MEMORY, DEVICE_LOST, HANG = range(1001, 1006)  # See fault_seeds.h.
Code = grpc.StatusCode


@cache
def _classes():
    protoc = ["protoc", f"-I{ROOT}/proto", "--include_imports", "-o/dev/stdout", "facet/v1/service.proto"]
    return message_factory.GetMessages(
        descriptor_pb2.FileDescriptorSet.FromString(subprocess.check_output(protoc)).file
    )


def message(name):
    return _classes()["facet.v1." + name]


def eventually(condition):
    end = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.01)
    return value


def facet(*words, **options):
    command = [BUILD / "bin/facet", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=3 * PATIENCE, **options)


def numbered(count):
    """Points that the echo labels 0, 1, 2 and so on."""
    return np.repeat(np.arange(count, dtype="<i4"), 3).tobytes()


def frame(id, data=b"", seed=ECHO, chunk=256 << 10, options=(), **fields):
    """The messages of one frame."""
    header = {"id": id, "points": len(data) // 12, "options": {"seed": seed, **dict(options)}, **fields}
    rest = [{"offset": at, "data": data[at : at + chunk]} for at in range(chunk, len(data), chunk)]
    return [{"header": header, "data": data[:chunk]}, *rest]


def method(channel, kind, name, request, response):
    return getattr(channel, kind)(
        "/facet.v1.Facet/" + name,
        lambda fields: message(request)(**fields).SerializeToString(),
        message(response).FromString,
    )


class Stream:
    def __init__(self, channel, metadata):
        self._outbox = queue.Queue()
        self.channel = channel
        call = method(channel, "stream_stream", "SegmentStream", "StreamRequest", "StreamResponse")
        self.call = call(iter(self._outbox.get, None), metadata=metadata, timeout=3 * PATIENCE)

    def send(self, *frames):
        for messages in frames:
            for fields in messages:
                self._outbox.put(fields)
        return self

    def close(self):
        self._outbox.put(None)

    def answer(self):
        """The next answer; its joined arrays are left in `arrays`."""
        parts = [next(self.call)]
        while not parts[-1].last:
            parts.append(next(self.call))
        names = message("Arrays").DESCRIPTOR.fields_by_name
        self.arrays = {name: b"".join(getattr(part.arrays, name) for part in parts) for name in names}
        self.largest_message = max(part.ByteSize() for part in parts)
        return parts[0].answer

    def labels(self):
        answer = self.answer()
        assert answer.HasField("result"), answer
        return np.frombuffer(self.arrays["labels"], f"<i{answer.label_bytes}").tolist()

    def ending(self):
        """The call's status, with no answer before it."""
        try:
            unexpected = next(self.call, None)
            assert unexpected is None
        except grpc.RpcError:
            pass
        return self.call.code(), self.call.details()


class Server:
    def __init__(self, folder, flags, program, env):
        self.folder = folder
        self.log = folder / f"server-{time.monotonic_ns()}.log"
        self._streams = []
        with self.log.open("w") as log:
            command = [BUILD / "bin" / program, "--listen=127.0.0.1:0", "--memory-budget=1GiB", *map(str, flags)]
            self.process = subprocess.Popen(command, stderr=log, cwd=folder, env={**os.environ, **env})

    def events(self, name):
        lines = self.log.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def await_ready(self):
        eventually(lambda: self.events("ready") or self.process.poll() is not None)
        (self.ready,) = self.events("ready") or [None]
        assert self.ready, self.log.read_text()
        self.address = f"127.0.0.1:{self.ready['port']}"
        return self

    def refusal(self):
        assert self.process.wait(PATIENCE) == 1
        return self.events("cannot_start")[0]["message"]

    def channel(self, address=None, options=()):
        own = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        return grpc.insecure_channel(address or self.address, [*own, *options])

    def stream(self, name=None, **channel):
        self._streams.append(Stream(self.channel(**channel), [("facet-client", name)] if name else []))
        return self._streams[-1]

    def _unary(self, name, request, response, fields, **options):
        with self.channel() as channel:
            return method(channel, "unary_unary", name, request, response)(fields, timeout=PATIENCE, **options)

    def segment(self, messages, **options):
        (fields,) = messages
        return self._unary("Segment", "SegmentRequest", "SegmentResponse", fields, **options)

    def status(self):
        return self._unary("GetStatus", "StatusRequest", "ServerStatus", {})

    def await_status(self, **expected):
        eventually(lambda: (now := self.status()) and all(getattr(now, k) == v for k, v in expected.items()))

    def await_idle(self):
        self.await_status(streams=0, queued_frames=0, busy_workers=0, buffered_bytes=0)

    def watch_health(self, address=None):
        """Yields True for SERVING, and False for NOT_SERVING."""
        with self.channel(address) as channel:
            for response in channel.unary_stream("/grpc.health.v1.Health/Watch")(b"", timeout=PATIENCE):
                yield {b"\x08\x01": True, b"\x08\x02": False}[response]

    def metrics(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.ready['metrics_port']}/metrics", timeout=PATIENCE) as page:
            lines = [line.rsplit(" ", 1) for line in page.read().decode().splitlines() if line[0] != "#"]
        return {name: float(value) for name, value in lines}

    def resident_bytes(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def open_gate(self):
        (self.folder / "gate-open").touch()

    def stop(self):
        """Unless the test has ended it, the server must still be well enough to end cleanly."""
        for stream in self._streams:
            stream.close()
            stream.channel.close()
        if self.process.returncode is None:
            self.process.terminate()
            try:
                assert self.process.wait(PATIENCE) == 0, self.log.read_text()
            finally:
                self.process.kill()
        assert "Sanitizer" not in self.log.read_text(), self.log.read_text()
