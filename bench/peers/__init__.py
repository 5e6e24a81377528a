"""The tools that Facet is compared with, their settings, and a cache of their answers.

Each driver is a module whose `label(cloud, method, settings)` returns a label for each point, and the milliseconds
taken without reading and writing.
"""

import csv
import hashlib
import importlib
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from clouds import Cloud, Labels
from programs import CACHE

FOLDER = Path(__file__).parent
# Each method's driver, then the other files that decide its answer.
SOURCES = {
    "cgal": ("compiled.py", "planes.cc"),
    "ransac": ("compiled.py", "planes.cc"),
    "pcl": ("compiled.py", "planes.cc"),
    "open3d": ("open3d_planes.py",),
    "organised": ("organised.py", "compiled.py", "organised.cc"),
    "patchwork": ("patchwork.py",),
    "cloth": ("cloth.py",),
    "snow_threshold": ("snow_threshold.py",),
    "table_clusters": ("clusters.py",),
    "ground_clusters": ("clusters.py", "patchwork.py"),
}


@dataclass(frozen=True)
class Peer:
    method: str
    settings: tuple[float, ...]

    def run(self, cloud: Cloud) -> tuple[Labels, float]:
        return _worker().submit(_drive, self, Cloud(cloud.path, cloud.camera)).result()

    def labels(self, cloud: Cloud) -> Labels:
        """Runs only if this cloud, these settings and this driver's source have not been run together."""
        key = hashlib.sha256(repr((self.method, [float(value) for value in self.settings], cloud.camera)).encode())
        for path in (cloud.path, *(FOLDER / name for name in SOURCES[self.method])):
            key.update(path.read_bytes())
        kept = CACHE / "peers" / f"{key.hexdigest()}.npz"
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            draft = kept.with_suffix(f".{os.getpid()}.npz")
            np.savez_compressed(draft, labels=self.run(cloud)[0].astype(np.int32))
            draft.replace(kept)
        with np.load(kept) as arrays:
            return np.asarray(arrays["labels"])


def tuned_for(data: str) -> dict[str, Peer]:
    """By method: the peers that have settings for a scene, a cloud or a set of clouds."""
    with (FOLDER / "settings.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["data"] == data]
    return {row["method"]: Peer(row["method"], tuple(map(float, row["settings"].split()))) for row in rows}


@cache
def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"), _silence)


def _silence() -> None:
    """Some of the libraries chatter on standard output, where the tables go."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _drive(peer: Peer, cloud: Cloud) -> tuple[Labels, float]:
    driver = importlib.import_module(f"peers.{Path(SOURCES[peer.method][0]).stem}")
    answer: tuple[Labels, float] = driver.label(cloud, peer.method, peer.settings)
    return answer
