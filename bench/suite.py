"""The benchmark's sets of clouds, and one run's settings and results so far."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from clouds import Cloud, simulate
from data import Data
from peers import Peer, tuned_for
from scores import Scores, score_planes
from service import Segmentation, Server

SENSORS = ("spin", "nod", "map", "yard", "depth")
HARD = (
    "flying_pixels", "heavy_snow", "low_gable", "low_kerb", "still_lidar", "thin_board", "uneven_mesh", "wavy_stereo",
)  # fmt: skip
REALISTIC = (
    "kinect_table", "stereo_room", "biased_beams", "repeated_sweeps", "cambered_road", "sparse_road", "leafy_street",
    "voxel_map", "door_in_wall",
)  # fmt: skip
LABELLED = ("synpeb", "icl_living", "roof_tallinn_1977", "roof_tallinn_22523", "building")
# The start of each public set's names in the manifest. Any other set is a scene of the simulator.
PUBLIC = {
    **{name: f"labelled/{name}" for name in LABELLED},
    **{name: f"real/airborne/{name}" for name in ("isprs_samp12", "isprs_samp31", "isprs_samp51")},
    "mosd": "real/planes/mosd",
    "roofn3d": "real/planes/roofn3d",
    "vehicles": "real/ground/semkitti_00_000005",
    "wads": "real/snow/wads",
}

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


@dataclass
class Sets:
    data: Data
    folder: Path  # For simulated scenes and other files of this run.
    scenes: range  # The simulator's seeds.
    _simulated: dict[str, list[Cloud]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> list[Cloud]:
        if name in PUBLIC:
            return self.data.clouds(PUBLIC[name])
        if name not in self._simulated:
            self._simulated[name] = in_parallel(lambda seed: simulate(self.folder, name, seed), self.scenes)
        return self._simulated[name]


@dataclass
class Suite:
    sets: Sets
    server: Server
    seeds: range  # The values of Facet's --seed on simulated scenes.
    public_seeds: range  # And on public clouds, which are few, so that luck with it averages out slowly.
    with_peers: bool
    _planes: dict[tuple[Path, int, str], Scores] = field(default_factory=dict)
    _segmentations: dict[Path, list[Segmentation]] = field(default_factory=dict)

    def peers(self, name: str, methods: Iterable[str]) -> dict[str, Peer]:
        tuned = tuned_for(name) if self.with_peers else {}
        return {method: tuned[method] for method in methods if method in tuned}

    def plane_scores(self, clouds: list[Cloud], seed: int = 0, flags: str = "") -> list[Scores]:
        def scored(cloud: Cloud) -> Scores:
            key = (cloud.path, seed, flags)
            if key not in self._planes:
                labels = self.server.labels(cloud.path, "--seed", seed, *flags.split())
                self._planes[key] = score_planes(cloud.truth(), labels)
            return self._planes[key]

        return in_parallel(scored, clouds)

    def segmentations(self, cloud: Cloud) -> list[Segmentation]:
        """Of a public cloud, one for each --seed."""
        if cloud.path not in self._segmentations:
            self._segmentations[cloud.path] = in_parallel(
                lambda seed: self.server.segment(cloud.path, "--seed", seed), self.public_seeds
            )
        return self._segmentations[cloud.path]
