"""What both benchmarks use: the evaluation kit (simulator, scorer, peers and public scans) and a running server."""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build/bin"
WORK = ROOT / "build/bench"
SENSORS = ("spin", "nod", "map", "yard", "depth")

Points = NDArray[np.float32]


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--kit", type=Path, default=ROOT.parent / "shared", help="holds tools/, peers/ and data/")
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda"])
    return parser


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def write_pcd(name: str, points: Points) -> Path:
    path = WORK / f"{name}.pcd"
    header = (
        f"VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {len(points)}\nHEIGHT 1\n"
        f"POINTS {len(points)}\nDATA binary\n"
    )
    path.write_bytes(header.encode() + points.astype("<f4").tobytes())
    return path


def read_pcd(path: Path) -> Points:
    """Reads a binary file of x, y and z alone."""
    return np.frombuffer(path.read_bytes().split(b"DATA binary\n", 1)[1], "<f4").reshape(-1, 3)


@dataclass(frozen=True)
class Peer:
    method: str
    settings: list[str]


class Kit:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        WORK.mkdir(exist_ok=True)
        if not (WORK / "peer").exists():
            run(self.folder / "peers/build", WORK / "peer")

    def scene(self, sensor: str, seed: int, points: int = 500_000) -> Path:
        """Simulates a scan, with its truth beside it. Only a map's size can be chosen."""
        path = WORK / f"{sensor}-{seed}-{points}.pcd"
        if not path.exists():
            run(self.folder / "tools/make_scene.py", sensor, seed, path.with_suffix(""), "--points", points)
        return path

    def score(self, truth: Path, labels: Path) -> dict[str, float]:
        scores: dict[str, float] = json.loads(run(self.folder / "tools/score.py", truth, labels))
        return scores

    def peers(self, tuned_on: str) -> list[Peer]:
        """Each peer with its best settings for a sensor or a labelled cloud."""
        with (self.folder / "peers/settings.tsv").open() as table:
            rows = list(csv.reader(table, delimiter="\t"))
        return [
            Peer(method, settings.split()) for cloud, method, settings, _ in rows if cloud in (tuned_on, f"{tuned_on}1")
        ]

    def run_peer(self, peer: Peer, cloud: Path, labels: Path) -> float:
        """Returns its milliseconds, which leave out reading and writing."""
        program = [sys.executable, self.folder / "peers/open3d_peer.py"] if peer.method == "open3d" else [WORK / "peer"]
        return float(json.loads(run(*program, peer.method, cloud, labels, *peer.settings).splitlines()[-1])["ms"])


class Server:
    def __init__(self, address: str, process: int) -> None:
        self.address = address
        self.process = process

    def facet(self, *words: object) -> str:
        return run(BIN / "facet", *words, "--server", self.address)

    def bench(self, *words: object) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(self.facet("bench", *words, "--json", "-"))
        return figures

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
