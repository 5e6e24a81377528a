"""Facet as the benchmark calls it: through its command line, on a server that stays warm."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from clouds import Labels, Mask, read_labels
from programs import BIN, run
from scipy.sparse import coo_matrix  # type: ignore[import-untyped, unused-ignore]
from scipy.sparse.csgraph import connected_components  # type: ignore[import-untyped, unused-ignore]

NO_ROUTE = 5


@dataclass(frozen=True)
class Segmentation:
    labels: Labels
    result: dict[str, Any]

    def planar_regions(self) -> list[dict[str, Any]]:
        return [region for region in self.result["regions"] if region["planar"]]

    def ground(self) -> Mask:
        """Facet has no ground output, so its level, ramp and stairs regions stand for it."""
        ids = [region["id"] for region in self.result["regions"] if region["kind"] in ("level", "ramp", "stairs")]
        return np.isin(self.labels, ids)

    def objects(self) -> Labels:
        """Facet has no object output, so regions joined across convex edges stand for it."""
        convex = [(edge["a"], edge["b"]) for edge in self.result["edges"] if edge["shape"] == "convex"]
        a, b = np.array(convex, int).reshape(-1, 2).T
        size = len(self.result["regions"]) + 1
        _, joined = connected_components(coo_matrix((np.ones(len(a)), (a, b)), (size, size)), directed=False)
        return np.where(self.labels > 0, joined[self.labels.clip(0)] + 1, self.labels)


@dataclass(frozen=True)
class Server:
    address: str
    process: int

    def labels(self, cloud: Path, *flags: object) -> Labels:
        with tempfile.TemporaryDirectory() as folder:
            labels = Path(folder) / "labels.txt"
            run(BIN / "facet", "segment", cloud, "--labels", labels, *flags, "--server", self.address)
            return read_labels(labels)

    def segment(self, cloud: Path, *flags: object) -> Segmentation:
        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder) / "result.json"
            return Segmentation(self.labels(cloud, "--json", result, *flags), json.loads(result.read_text()))

    def ask(self, command: str, *words: object) -> dict[str, Any]:
        """The JSON of `facet route` or `facet bench`."""
        printed = run(BIN / "facet", command, *words, "--json", "-", "--server", self.address, allow=(0, NO_ROUTE))
        answer: dict[str, Any] = json.loads(printed)
        return answer

    def peak_bytes(self) -> int:
        return int(Path(f"/proc/{self.process}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


@contextmanager
def serving(backend: str, *flags: str) -> Iterator[Server]:
    """A server on a free loopback port."""
    command = [str(BIN / "facet-server"), "--listen", "127.0.0.1:0", "--backend", backend, *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        ready = next(event for event in map(json.loads, process.stderr) if event["event"] == "ready")
        with subprocess.Popen(["cat"], stdin=process.stderr, stdout=subprocess.DEVNULL):  # A full pipe would stall it.
            try:
                yield Server(f"127.0.0.1:{ready['port']}", process.pid)
            finally:
                process.terminate()
