"""Whether regions are what they say they are."""

from statistics import mean

import numpy as np
from clouds import Cloud, Mask
from scores import FOLIAGE, VEGETATION, count_mostly
from service import Segmentation
from suite import Suite, in_parallel
from tables import Row


def planes_on(foliage: Mask, runs: list[Segmentation]) -> tuple[int, int]:
    """Over all the runs: the planar regions that are mostly foliage, and all the planar regions."""
    planar = [[region["id"] for region in run.planar_regions()] for run in runs]
    on = sum(count_mostly(foliage, run.labels, ids) for run, ids in zip(runs, planar, strict=True))
    return on, sum(map(len, planar))


def share(counts: list[tuple[int, int]]) -> str:
    part, whole = np.sum(counts, axis=0)
    return f"{part / max(whole, 1):.1%}"


def regions(suite: Suite) -> list[Row]:
    rows: list[Row] = []
    counts = []
    for cloud in suite.sets.data.clouds("real/ground/"):
        runs = suite.segmentations(cloud)
        counts.append(planes_on(cloud.truth("classes") == VEGETATION, runs))
        rms = max((region["rms"] for run in runs for region in run.planar_regions()), default=0.0)
        row = {"Cloud": cloud.name, "Planar regions": round(counts[-1][1] / len(runs))}
        rows.append(row | {"Mostly vegetation": share(counts[-1:]), "Worst rms of a planar region, m": rms})
    return [*rows, {"Cloud": "All", "Mostly vegetation": share(counts)}]


def verdicts(suite: Suite) -> list[Row]:
    """Simulated scenes whose right answer is no PQ."""

    def runs(name: str) -> list[tuple[Cloud, Segmentation]]:
        return in_parallel(lambda cloud: (cloud, suite.server.segment(cloud.path)), suite.sets[name])

    flat = [bool(run.planar_regions()) for _, run in runs("laser_2d")]
    doubted = [run.result["up_implausible"] for _, run in runs("dome_lidar_up")]
    leafy = [planes_on(cloud.truth() == FOLIAGE, [run]) for cloud, run in runs("leafy_street")]
    return [
        {"Scene": "laser_2d", "Fault": "Scans that give a plane", "Facet": f"{sum(flat)} of {len(flat)}"},
        {"Scene": "dome_lidar_up", "Fault": "False `up_implausible`", "Facet": f"{sum(doubted)} of {len(doubted)}"},
        {"Scene": "leafy_street", "Fault": "Planar regions that are mostly foliage", "Facet": share(leafy)},
    ]


def realsense(suite: Suite) -> list[Row]:
    """A room of floor, walls and boxes, with no truth."""
    cloud = suite.sets.data.cloud("scans/realsense_room")
    runs, pixels = suite.segmentations(cloud), len(cloud.points())
    planar = mean(sum(region["points"] for region in run.planar_regions()) for run in runs)
    rough = mean(max((r["points"] for r in run.result["regions"] if not r["planar"]), default=0) for run in runs)
    return [
        {
            "Cloud": cloud.name,
            "Planar regions": round(mean(len(run.planar_regions()) for run in runs)),
            "Pixels in them": f"{planar / pixels:.1%}",
            "Pixels in the largest other region": f"{rough / pixels:.1%}",
        }
    ]
