"""Searches a peer's settings for a set, one setting at a time, and prints a row for peers/settings.tsv."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import mean

from clouds import Cloud
from data import add_data_flag
from peers import Peer
from scores import score_ground, score_objects, score_planes
from suite import Sets

Settings = tuple[float, ...]

# The values to try for each of a method's settings. The search starts from the first of each.
DISTANCES = (0.04, 0.004, 0.008, 0.02, 0.08, 0.16, 0.32)
VOXELS = (0, 0.015, 0.03, 0.075, 0.15)
GRIDS: dict[str, Sequence[Settings]] = {
    "cgal": (VOXELS, (30, 15, 60), (45, 25, 70), DISTANCES),
    "ransac": (VOXELS, (30, 15, 60), (45, 25, 70), DISTANCES),
    "pcl": (VOXELS, (30, 15, 60), (6, 3, 10, 20), (0.05,)),
    "open3d": (VOXELS, (30, 15, 60), (45, 30, 60), DISTANCES),
    "organised": ((10, 5, 20, 30), (3, 1, 2, 5, 10), (0.02, 0.005, 0.01, 0.05)),
    "cloth": ((1, 0.5, 2), (2, 1, 3), (0.5, 0.3, 1, 1.5), (1, 0)),
    "table_clusters": ((0.01, 0.006, 0.015, 0.02), (0.006, 0.003, 0.004, 0.01)),
    "ground_clusters": ((1.73,), (0.5, 0.3, 0.4, 0.7, 1)),
}


def climb(grid: Sequence[Settings], quality: Callable[[Settings], float]) -> Settings:
    """Coordinate ascent, from the last setting to the first, until none can be bettered alone."""
    best, before = tuple(values[0] for values in grid), None
    while best != before:
        before = best
        for axis in reversed(range(len(grid))):
            best = max([best, *((*best[:axis], value, *best[axis + 1 :]) for value in grid[axis])], key=quality)
    return best


def quality_on(cloud: Cloud, peer: Peer) -> float:
    labels = peer.labels(cloud)
    if peer.method == "cloth":
        return score_ground(cloud.points(), cloud.truth("classes"), labels > 0)["f1"]
    if peer.method.endswith("clusters"):
        return score_objects(cloud.truth("objects"), labels)["pq"]
    return score_planes(cloud.truth(), labels)["pq"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=GRIDS)
    parser.add_argument("sets", nargs="+", metavar="SET", help="a scene of the simulator, or a public set")
    parser.add_argument("--scenes", type=int, default=2, help="simulated scenes to tune on, from seed 1 (default 2)")
    add_data_flag(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sets = Sets(args.data, Path(folder), range(1, 1 + args.scenes))
        for name in args.sets:

            @cache
            def quality(settings: Settings, name: str = name) -> float:
                return mean(quality_on(cloud, Peer(args.method, settings)) for cloud in sets[name])

            best = climb(GRIDS[args.method], quality)
            print(name, args.method, " ".join(map(str, best)), sep="\t", flush=True)
            print(f"{name}: {quality(best):.3f}", file=sys.stderr)


if __name__ == "__main__":
    main()
