"""Prints the CPU tables of docs/speed.md: latency beside the fastest tuned peer, stage times, scaling and memory."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from clouds import Cloud, Points, read_pcd, simulate, write_pcd
from command import print_tables, table_parser
from converters import pcd_fields
from data import Data
from peers import tuned_for
from service import serving
from suite import SENSORS
from tables import Row

# The peers have no settings of their own for these, and use those of the likest simulated sensor.
REAL_SCANS = {
    "lidar128_street": "yard",
    "drc_tilted_steps": "nod",
    "room_scan1": "spin",
    "office_kinect": "depth",
    "table_mug_stereo": "depth",
    "stairs_anymal": "map",
}
# They take any cloud, as Facet does.
METHODS = ("cgal", "ransac", "pcl", "open3d")
MILLION = 1_000_000


class Speed:
    def __init__(self, data: Data, folder: Path, backend: str, seed: int, names: list[str]) -> None:
        self.data, self.folder, self.backend, self.seed, self.names = data, folder, backend, seed, names

    def scene(self, name: str, map_points: int = MILLION) -> Path:
        return simulate(self.folder, name, self.seed, map_points if name == "map" else None).path

    def written(self, points: Points) -> Path:
        return write_pcd(self.folder / "cloud.pcd", points)

    def valid_points_of(self, scan: str) -> Path:
        """The peers read only plain x, y and z."""
        points = pcd_fields(self.data.cloud(f"scans/{scan}").path)["positions"]
        return self.written(points[np.isfinite(points).all(1) & points.any(1)])

    def beside_peers(self) -> list[Row]:
        rows: list[Row] = []
        with serving(self.backend) as server:
            for name in self.names:
                cloud = Cloud(self.valid_points_of(name) if name in REAL_SCANS else self.scene(name))
                peers = tuned_for(REAL_SCANS.get(name, name))
                fastest = min(METHODS, key=lambda method: peers[method].run(cloud)[1])
                peer_ms = median(peers[fastest].run(cloud)[1] for _ in range(3))
                ms = server.ask("bench", cloud.path, "--frames", 30)["latency_ms"]["p50"]
                row: Row = {"Cloud": name, "Points": f"{len(cloud.points()):,}", "Facet, ms": f"{ms:.1f}"}
                rows.append(row | {"Fastest peer, ms": f"{peer_ms:.0f} ({fastest})", "Ratio": f"{peer_ms / ms:.0f}x"})
        return rows

    def stages(self) -> list[Row]:
        names = [name for name in self.names if name in SENSORS] or list(SENSORS)
        with serving(self.backend) as server:
            times = {name: server.ask("bench", self.scene(name), "--frames", 30)["stages_ms"] for name in names}
        slowest_first = sorted(times[names[0]], key=times[names[0]].get, reverse=True)
        return [{"Stage": stage, **{name: f"{times[name][stage]:.1f}" for name in names}} for stage in slowest_first]

    def streams(self) -> list[Row]:
        with serving(self.backend) as server:
            load = server.ask("bench", self.scene("spin"), "--concurrency", 8, "--frames", 400)
        rate, p99 = load["results_per_second"], load["latency_ms"]["p99"]
        return [{"Load": "8 streams of spin", "Frames a second": f"{rate:.0f}", "p99, ms": f"{p99:.0f}"}]

    def sizes(self) -> list[Row]:
        spin, room = read_pcd(self.scene("spin")), read_pcd(self.scene("map", MILLION // 2))
        random = np.random.default_rng(self.seed)

        def in_dust(share: float) -> Path:
            dust = random.uniform(room.min(0), room.max(0), (int(share * MILLION), 3))
            return self.written(np.vstack([random.permutation(room)[: MILLION - len(dust)], dust]))

        return [
            self.alone("2,000 points of spin", self.written(random.permutation(spin)[:2000])),
            self.alone("roof of 2,048 points", self.data.cloud("labelled/roof_tallinn_1977").path),
            self.alone("spin", self.scene("spin")),
            self.alone("spin and a point 10 km away", self.written(np.vstack([spin, [[1e4, 0, 0]]]))),
            self.alone("spin and 1M duplicates", self.written(np.vstack([spin, np.tile(spin[:1], (MILLION, 1))]))),
            self.alone("1M points of map", self.scene("map")),
            self.alone("10M points of map", self.scene("map", 10 * MILLION)),
            self.alone("1M points of pure noise", self.written(random.random((MILLION, 3)))),
            self.alone("1M points, half map and half dust all through it", in_dust(0.5)),
            self.alone("The same with three quarters dust", in_dust(0.75)),
        ]

    def alone(self, title: str, cloud: Path) -> Row:
        """On a fresh server, so that its peak memory is this cloud's."""
        count = len(read_pcd(cloud))
        with serving(self.backend, "--workers", "1") as server:
            idle = server.peak_bytes()
            ms = server.ask("bench", cloud, "--frames", min(300, 5 + 10 * MILLION // count))["latency_ms"]["p50"]
            each = f"{(server.peak_bytes() - idle) / count:.0f}" if count > 100_000 else ""
        return {"Cloud": title, "ms": f"{ms:.1f}", "Peak host bytes a point": each}


TABLES: dict[str, Callable[[Speed], list[Row]]] = {
    "peers": Speed.beside_peers,
    "streams": Speed.streams,
    "stages": Speed.stages,
    "sizes": Speed.sizes,
}


def main() -> int:
    clouds = [*SENSORS, *REAL_SCANS]
    parser = table_parser(__doc__, TABLES)
    parser.add_argument("--clouds", nargs="+", choices=clouds, default=clouds, help="for peers and stages")
    parser.add_argument("--scene", type=int, default=101, help="the simulator's seed (default 101)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        speed = Speed(args.data, Path(folder), args.backend, args.scene, args.clouds)
        return print_tables(args, TABLES, speed)


if __name__ == "__main__":
    sys.exit(main())
