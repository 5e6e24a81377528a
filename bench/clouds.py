"""A cloud on disk with its truth beside it, and the simulator that makes such clouds."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from programs import BIN, run

Points = NDArray[np.floating[Any]]
Labels = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def write_pcd(path: Path, points: Points, rows: int = 1) -> Path:
    header = (
        f"VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {len(points) // rows}\nHEIGHT {rows}\n"
        f"VIEWPOINT 0 0 0 1 0 0 0\nPOINTS {len(points)}\nDATA binary\n"
    )
    path.write_bytes(header.encode() + points.astype("<f4").tobytes())
    return path


def read_pcd(path: Path) -> Points:
    """Reads a binary file of x, y and z alone."""
    return np.frombuffer(path.read_bytes().split(b"DATA binary\n", 1)[1], "<f4").reshape(-1, 3)


def read_labels(path: Path) -> Labels:
    """One integer a line, gzipped or not."""
    return np.loadtxt(path, dtype=np.int32, ndmin=1)


@dataclass(frozen=True)
class Camera:
    """A pinhole at the cloud's origin, centred on its image."""

    rows: int
    columns: int
    focal: tuple[float, float]
    # Radians, in a frame with x ahead and z up. Without them the cloud is in the camera's own frame, z ahead.
    yaw_and_pitch: tuple[float, float] | None = None

    def in_own_frame(self, points: Points) -> Points:
        if self.yaw_and_pitch is None:
            return points
        yaw, pitch = self.yaw_and_pitch
        ahead = np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])
        right = np.array([np.sin(yaw), -np.cos(yaw), 0])
        return np.asarray(points @ np.column_stack([right, np.cross(ahead, right), ahead]))


@dataclass(frozen=True)
class Cloud:
    path: Path
    camera: Camera | None = None
    _truths: dict[str, Labels] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.path.stem

    def points(self) -> Points:
        return read_pcd(self.path)

    def truth(self, kind: str = "truth") -> Labels:
        """The kinds are truth (planes), objects and classes; scores.py gives their values."""
        if kind not in self._truths:
            plain = self.path.with_suffix(f".{kind}")
            self._truths[kind] = read_labels(plain if plain.exists() else self.path.with_suffix(f".{kind}.gz"))
        return self._truths[kind]

    def with_points_of(self, path: Path) -> "Cloud":
        """The same plane truth, for a moved copy."""
        return Cloud(path, _truths={"truth": self.truth()})

    def description(self) -> dict[str, Any]:
        """What `facet simulate --json` wrote."""
        description: dict[str, Any] = json.loads(self.path.with_suffix(".json").read_text())
        return description


def simulate(folder: Path, scene: str, seed: int, points: int | None = None) -> Cloud:
    """Only the size of the scene `map` can be chosen."""
    path = folder / f"{scene}-{seed}{f'-{points}' if points else ''}.pcd"
    if not path.exists():
        outputs = ("--truth", path.with_suffix(".truth"), "--json", path.with_suffix(".json"))
        size = ("--points", points) if points else ()
        run(BIN / "facet", "simulate", path, "--scene", scene, "--seed", seed, *size, *outputs)
    lens = Cloud(path).description().get("camera")
    if lens is None:
        return Cloud(path)
    return Cloud(path, Camera(lens["rows"], lens["columns"], (lens["focal"],) * 2, (lens["yaw"], lens["pitch"])))
