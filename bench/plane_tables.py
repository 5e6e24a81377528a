"""Planes beside the tuned peers, and what changes them."""

from collections.abc import Callable, Sequence
from statistics import mean

import numpy as np
from clouds import Cloud, Points, write_pcd
from scores import score_planes
from suite import LABELLED, SENSORS, Suite, in_parallel
from tables import Row, span, spread

METHODS = ("cgal", "ransac", "pcl", "open3d", "organised")
ABLATIONS = {
    "Defaults": "",
    "No outlier removal": "--outliers off",
    "One beta of 0.1 m": "--beta 0.1",
    "One noise of 1 cm": "--noise 0.01",
    "One cell size of 5 cm": "--sample-spacing 0.05",
    "8 neighbours": "--neighbours 8",
    "One normal word": "--words 1",
    "Equation 3 alone": "--distance by_angle",
    "No merging in Algorithm 1": "--merge-threshold 0.001",
    "No refinement": "--refine off",
    "No refinement, equation 3 alone": "--refine off --distance by_angle",
}
TURN = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
MOVES: dict[str, Callable[[Points], Points]] = {
    "Turned": lambda points: points @ TURN,
    "In millimetres": lambda points: points * 1000,
    "Moved 50 m": lambda points: points + np.array([40, -29, 8]),
}


def facet_quality(suite: Suite, clouds: list[Cloud]) -> Points:
    """PQ, with a row for each --seed and a column for each cloud."""
    seeds = suite.seeds if clouds[0].path.parent == suite.sets.folder else suite.public_seeds
    return np.array([[scores["pq"] for scores in suite.plane_scores(clouds, seed)] for seed in seeds])


def peer_quality(suite: Suite, name: str, clouds: list[Cloud]) -> dict[str, list[float]]:
    """By method, the PQ on each cloud."""
    return {
        method: [score_planes(cloud.truth(), peer.labels(cloud))["pq"] for cloud in clouds]
        for method, peer in suite.peers(name, METHODS).items()
    }


def best_peer(suite: Suite, name: str) -> float | None:
    return max(map(mean, peer_quality(suite, name, suite.sets[name]).values()), default=None)


def comparison(suite: Suite, name: str, clouds: list[Cloud]) -> Row:
    facet, peers = facet_quality(suite, clouds), peer_quality(suite, name, clouds)
    row: Row = {"Facet": spread(facet.mean(0).tolist())}
    if len(facet) > 1:
        row["By `--seed`"] = span(facet.mean(1).tolist())
    row["Worst"] = facet.min()
    if peers:
        best = max(peers.values(), key=mean)
        row["Best peer"] = spread(best)
        row["Losses"] = f"{np.count_nonzero(facet.mean(0) < best)} of {len(clouds)}"
    return row | {method: mean(quality) for method, quality in peers.items()}


def mean_row(suite: Suite, title: str, names: Sequence[str]) -> Row:
    """Each set counts once."""
    by_seed = np.mean([facet_quality(suite, suite.sets[name]).mean(1) for name in names], axis=0)
    row: Row = {"Set": title, "Facet": by_seed.mean()}
    if len(by_seed) > 1:
        row["By `--seed`"] = span(by_seed.tolist())
    peers = [best for name in names if (best := best_peer(suite, name)) is not None]
    return row | ({"Best peer": mean(peers)} if len(peers) == len(names) else {})


def by_set(suite: Suite, names: Sequence[str]) -> list[Row]:
    rows = [{"Set": name} | comparison(suite, name, suite.sets[name]) for name in names]
    return [*rows, mean_row(suite, "Mean", names)]


def labelled(suite: Suite) -> list[Row]:
    return [*by_set(suite, LABELLED), mean_row(suite, "Mean of the first four", LABELLED[:4])]


def by_cloud(suite: Suite, name: str) -> list[Row]:
    clouds = suite.sets[name]
    rows = [{"Cloud": cloud.name} | comparison(suite, name, [cloud]) for cloud in clouds]
    return [*rows, {"Cloud": "Mean"} | comparison(suite, name, clouds)]


def outliers(suite: Suite) -> list[Row]:
    rows: list[Row] = []
    for name in (*SENSORS, "flying_pixels", "heavy_snow"):
        runs = [scores for seed in suite.seeds for scores in suite.plane_scores(suite.sets[name], seed)]
        row: Row = {"Set": name, "Outlier F1": spread([scores["outlier_f1"] for scores in runs])}
        for heading, measure in (("Plane points removed", "plane_points_removed"), ("Curved lost", "curved_lost")):
            if shares := [scores[measure] for scores in runs if measure in scores]:
                row[heading] = f"{mean(shares):.2%}"
        rows.append(row)
    return rows


def changes(suite: Suite, name: str) -> dict[str, list[float]]:
    """For each way of giving a cloud differently, how far each cloud's PQ moves."""
    clouds = suite.sets[name]
    quality = facet_quality(suite, clouds)
    moved = {
        title: abs(quality[0] - [scores["pq"] for scores in suite.plane_scores(copies(suite, name, title))]).tolist()
        for title in MOVES
    }
    return {"`--seed`": np.ptp(quality, axis=0).tolist()} | moved


def copies(suite: Suite, name: str, move: str) -> list[Cloud]:
    def copy(cloud: Cloud) -> Cloud:
        path = suite.sets.folder / f"{move} {cloud.path.name}"
        if not path.exists():
            write_pcd(path, MOVES[move](cloud.points()))
        return cloud.with_points_of(path)

    return in_parallel(copy, suite.sets[name])


def invariance(suite: Suite, names: Sequence[str]) -> list[Row]:
    return [
        {"Set": name, **{title: f"{mean(by):.3f} ({max(by):.3f})" for title, by in changes(suite, name).items()}}
        for name in names
    ]


def ablation(suite: Suite, names: Sequence[str]) -> list[Row]:
    def quality(name: str, flags: str) -> float:
        return mean(scores["pq"] for scores in suite.plane_scores(suite.sets[name], flags=flags))

    return [{"": title, **{name: quality(name, flags) for name in names}} for title, flags in ABLATIONS.items()]
