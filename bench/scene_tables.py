"""Ground, objects and snow on real scans, each beside the specialised tool."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import mean

import numpy as np
from clouds import Cloud, Labels, Mask, Points, write_pcd
from scipy.spatial import KDTree  # type: ignore[import-untyped, unused-ignore]
from scores import SNOW, Scores, f1, score_ground, score_objects, score_snow
from suite import Suite
from tables import Row, span

# By heading.
GROUND = {"`f1`": "f1", "`f1_all`": "f1_all", "`obstacles_missed`": "obstacles_missed"}
# Facet's scores for each --seed, and the peer's if it was run.
Contest = tuple[list[Scores], Scores | None]


def row_of(name: str, contests: Sequence[Contest], measures: dict[str, str]) -> Row:
    """The mean over the contests. The first measure gets its range by --seed."""
    row: Row = {"Cloud": name}
    peers = [peer for _, peer in contests if peer is not None]
    for index, (heading, measure) in enumerate(measures.items()):
        by_seed = np.mean([[scores[measure] for scores in facet] for facet, _ in contests], axis=0)
        row[heading] = by_seed.mean()
        if index == 0 and len(by_seed) > 1:
            row["By `--seed`"] = span(by_seed.tolist())
        if peers:
            row[f"{heading}, peer"] = mean(peer[measure] for peer in peers)
    return row


def with_mean(clouds: list[Cloud], contests: Sequence[Contest], measures: dict[str, str]) -> list[Row]:
    rows = [row_of(cloud.name, [contest], measures) for cloud, contest in zip(clouds, contests, strict=True)]
    return [*rows, row_of("Mean", contests, measures)]


def peer_labels(suite: Suite, name: str, method: str, cloud: Cloud) -> Labels | None:
    peer = suite.peers(name, [method]).get(method)
    return peer.labels(cloud) if peer else None


def ground_contest(suite: Suite, cloud: Cloud, name: str, method: str) -> Contest:
    points, classes, peer = cloud.points(), cloud.truth("classes"), peer_labels(suite, name, method, cloud)
    facet = [score_ground(points, classes, run.ground()) for run in suite.segmentations(cloud)]
    return facet, None if peer is None else score_ground(points, classes, peer > 0)


def ground(suite: Suite) -> list[Row]:
    clouds = suite.sets.data.clouds("real/ground/")
    return with_mean(clouds, [ground_contest(suite, cloud, cloud.name, "patchwork") for cloud in clouds], GROUND)


def airborne(suite: Suite) -> list[Row]:
    clouds = suite.sets.data.clouds("real/airborne/")
    return with_mean(clouds, [ground_contest(suite, cloud, cloud.name, "cloth") for cloud in clouds], {"`f1`": "f1"})


def objects(suite: Suite) -> list[Row]:
    def contest(cloud: Cloud, name: str, method: str) -> Contest:
        truth, peer = cloud.truth("objects"), peer_labels(suite, name, method, cloud)
        facet = [score_objects(truth, run.objects()) for run in suite.segmentations(cloud)]
        return facet, None if peer is None else score_objects(truth, peer)

    tables, (street,) = suite.sets["mosd"], suite.sets["vehicles"]
    return [
        *with_mean(tables, [contest(cloud, "mosd", "table_clusters") for cloud in tables], {"PQ": "pq"}),
        row_of(street.name, [contest(street, "vehicles", "ground_clusters")], {"PQ": "pq"}),
    ]


def snow(suite: Suite) -> list[Row]:
    (cloud,) = suite.sets["wads"]
    classes, runs = cloud.truth("classes"), suite.segmentations(cloud)
    peer = peer_labels(suite, "wads", "snow_threshold", cloud)
    contest = [score_snow(classes, run.labels) for run in runs], None if peer is None else score_snow(classes, peer)
    row = row_of(cloud.name, [contest], {"F1": "f1", "Scene removed": "scene_removed"})
    in_planes = [np.isin(run.labels[classes == SNOW], [r["id"] for r in run.planar_regions()]) for run in runs]
    return [row | {"Snow in planes": np.mean(in_planes)}]


def placed(suite: Suite, drive: str) -> tuple[list[Cloud], list[Points]]:
    """A drive's scans, and their points in the first one's frame."""
    clouds, poses = suite.sets.data.clouds(f"real/drives/{drive}/"), suite.sets.data.poses(f"real/drives/{drive}")
    return clouds, [cloud.points() @ pose[:, :3].T + pose[:, 3] for cloud, pose in zip(clouds, poses, strict=True)]


def drive_ground(suite: Suite) -> list[Row]:
    """Facet on each scan, and on all of them as one map. The peer takes one scan at a time in both rows."""
    clouds, points = placed(suite, "kitti00")
    scans = [ground_contest(suite, cloud, "kitti00", "patchwork") for cloud in clouds]

    joined = Cloud(write_pcd(suite.sets.folder / "kitti00.pcd", np.vstack(points)))
    classes = np.concatenate([cloud.truth("classes") for cloud in clouds])
    facet = [score_ground(joined.points(), classes, run.ground()) for run in suite.segmentations(joined)]
    parts = [part for cloud in clouds if (part := peer_labels(suite, "kitti00", "patchwork", cloud)) is not None]
    peer = score_ground(joined.points(), classes, np.concatenate(parts) > 0) if parts else None
    return [row_of("kitti00, scan by scan", scans, GROUND), row_of("kitti00, as one map", [(facet, peer)], GROUND)]


def steadiness(points: list[Points]) -> Callable[[list[Mask]], Scores]:
    """Scores a drive's ground with no truth: F1 against the last scan's, where the two have points within 10 cm."""
    pairs = []
    for last, this in pairwise(points):
        distance, nearest = KDTree(last).query(this, distance_upper_bound=0.1)
        pairs.append((nearest[np.isfinite(distance)], np.isfinite(distance)))
    return lambda grounds: {
        "agreement": mean(f1(grounds[i][last], grounds[i + 1][this]) for i, (last, this) in enumerate(pairs)),
        "share": float(np.concatenate(grounds).mean()),
    }


def drive_steadiness(suite: Suite) -> list[Row]:
    rows = []
    for drive in ("kitti00", "nuscenes"):
        clouds, points = placed(suite, drive)
        score = steadiness(points)
        by_seed = zip(*(suite.segmentations(cloud) for cloud in clouds), strict=True)
        parts = [part > 0 for cloud in clouds if (part := peer_labels(suite, drive, "patchwork", cloud)) is not None]
        contest = [score([run.ground() for run in runs]) for runs in by_seed], score(parts) if parts else None
        rows.append(row_of(drive, [contest], {"Agreement": "agreement", "Ground share": "share"}))
    return rows
