"""Prints panoptic quality beside the tuned peers, an ablation of each stage, and outlier figures."""

from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

import numpy as np
from kit import SENSORS, WORK, Kit, Peer, Points, Server, arguments, print_table, read_pcd, serving, write_pcd

LABELLED = ("synpeb", "icl_living", "roof_tallinn_1977", "roof_tallinn_22523")
METHODS = ("cgal", "ransac", "pcl", "open3d")
LABELS = WORK / "labels.txt"
ABLATIONS = {
    "Defaults": "",
    "No outlier removal": "--outliers off",
    "One beta of 0.1 m": "--beta 0.1",
    "One noise of 1 cm": "--noise 0.01",
    "One cell size of 5 cm": "--sample-spacing 0.05",
    "8 neighbours": "--neighbours 8",
    "One normal word": "--words 1",
    "Equation 3 alone": "--distance by_angle",
    "No refinement": "--refine off",
    "No refinement, equation 3 alone": "--refine off --distance by_angle",
}
TURN = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0].astype(np.float32)
MOVES: dict[str, Callable[[Points], Points]] = {
    "Turned": lambda points: points @ TURN,
    "In millimetres": lambda points: points * np.float32(1000),
    "Moved 50 m": lambda points: points + np.array([40, -29, 8], np.float32),
}


def figure(values: Iterable[float]) -> str:
    return f"{mean(values):.3f}"


class Benchmark:
    def __init__(self, kit: Kit, server: Server, seeds: range) -> None:
        self.kit = kit
        self.server = server
        self.simulated = {sensor: [kit.scene(sensor, seed) for seed in seeds] for sensor in SENSORS}
        self.labelled = {name: [kit.folder / f"data/labelled/{name}.pcd"] for name in (*LABELLED, "building")}
        self.defaults = {
            cloud: self.facet(cloud) for clouds in (self.simulated | self.labelled).values() for cloud in clouds
        }

    def facet(self, cloud: Path, flags: str = "", moved: Path | None = None) -> dict[str, float]:
        self.server.facet("segment", moved or cloud, "--labels", LABELS, *flags.split())
        return self.kit.score(cloud.with_suffix(".truth"), LABELS)

    def peer(self, peer: Peer, cloud: Path) -> float:
        self.kit.run_peer(peer, cloud, LABELS)
        return self.kit.score(cloud.with_suffix(".truth"), LABELS)["pq"]

    def beside_peers(self, title: str, groups: dict[str, list[Path]], in_mean: Iterable[str]) -> None:
        rows: dict[str, list[float | None]] = {}
        for name, clouds in groups.items():
            peers = {peer.method: mean(self.peer(peer, cloud) for cloud in clouds) for peer in self.kit.peers(name)}
            rows[name] = [
                mean(self.defaults[cloud]["pq"] for cloud in clouds),
                mean(self.facet(cloud, "--refine off")["pq"] for cloud in clouds),
                max(peers.values()),
                *map(peers.get, METHODS),
            ]
        columns = zip(*(rows[name] for name in in_mean), strict=True)
        rows["mean"] = [None if None in column else mean(column) for column in columns]
        print_table(
            title,
            ["Cloud", "Facet", "`--refine off`", "Best peer", *METHODS],
            ([name, *("" if pq is None else f"{pq:.3f}" for pq in row)] for name, row in rows.items()),
        )

    def by_sensor(self, title: str, rows: dict[str, Callable[[list[Path]], str]]) -> None:
        print_table(title, ["", *SENSORS], ([name, *map(cell, self.simulated.values())] for name, cell in rows.items()))

    def mean_of(self, measure: str) -> Callable[[list[Path]], str]:
        return lambda clouds: f"{mean(self.defaults[cloud].get(measure, 0) for cloud in clouds):.4f}"

    def ablated(self, flags: str) -> Callable[[list[Path]], str]:
        return lambda clouds: figure(self.facet(cloud, flags)["pq"] for cloud in clouds)

    def change_if(self, move: Callable[[Points], Points]) -> Callable[[list[Path]], str]:
        def cell(clouds: list[Path]) -> str:
            changes = [
                abs(
                    self.facet(cloud, moved=write_pcd("moved", move(read_pcd(cloud))))["pq"]
                    - self.defaults[cloud]["pq"]
                )
                for cloud in clouds
            ]
            return f"{figure(changes)} ({max(changes):.3f})"

        return cell


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--first-seed", type=int, default=101)
    parser.add_argument("--seeds", type=int, default=8)
    args = parser.parse_args()
    with serving(args.backend) as server:
        bench = Benchmark(Kit(args.kit), server, range(args.first_seed, args.first_seed + args.seeds))
        bench.beside_peers("Simulated sensors", bench.simulated, SENSORS)
        bench.beside_peers("Labelled clouds", bench.labelled, LABELLED)
        measures = ("outlier_f1", "plane_points_removed", "curved_lost")
        bench.by_sensor("Outliers", {measure: bench.mean_of(measure) for measure in measures})
        bench.by_sensor("Change in PQ: mean (worst)", {name: bench.change_if(move) for name, move in MOVES.items()})
        bench.by_sensor("Ablation", {name: bench.ablated(flags) for name, flags in ABLATIONS.items()})


if __name__ == "__main__":
    main()
