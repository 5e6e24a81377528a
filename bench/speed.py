"""Prints latency as a client sees it beside the fastest tuned peer, stage times, scaling and memory."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import open3d  # type: ignore[import-not-found, import-untyped, unused-ignore]
from kit import SENSORS, WORK, Kit, Server, arguments, print_table, read_pcd, serving, write_pcd

# The peers have no settings of their own for these, and use those of the likest simulated sensor.
REAL_SCANS = {
    "lidar128_street": "yard",
    "drc_tilted_steps": "nod",
    "room_scan1": "spin",
    "office_kinect": "depth",
    "table_mug_stereo": "depth",
    "stairs_anymal": "map",
}


def valid_points_of(scan: Path) -> Path:
    """The peers read only plain x, y and z."""
    points = np.asarray(open3d.io.read_point_cloud(scan).points, np.float32)
    return write_pcd(scan.stem, points[np.isfinite(points).all(1) & points.any(1)])


def beside_peers(kit: Kit, server: Server, clouds: dict[str, tuple[Path, str]]) -> None:
    runs: dict[str, dict[str, Any]] = {}

    def rows() -> Iterator[list[object]]:
        for name, (cloud, sensor) in clouds.items():
            peers = kit.peers(sensor)
            fastest = min(peers, key=lambda peer: kit.run_peer(peer, cloud, WORK / "labels.txt"))
            peer_ms = median(kit.run_peer(fastest, cloud, WORK / "labels.txt") for _ in range(3))
            runs[name] = server.bench(cloud, "--frames", 30)
            ms = runs[name]["latency_ms"]["p50"]
            yield [
                name,
                f"{len(read_pcd(cloud)):,}",
                f"{ms:.1f}",
                f"{peer_ms:.0f} ({fastest.method})",
                f"{peer_ms / ms:.0f}x",
            ]

    print_table("Beside the peers", ["Cloud", "Points", "Facet, ms", "Fastest peer, ms", "Ratio"], rows())
    stages = sorted(runs["spin"]["stages_ms"], key=lambda stage: -runs["spin"]["stages_ms"][stage])
    print_table(
        "Stages, ms",
        ["Stage", *SENSORS],
        ([stage, *(f"{runs[name]['stages_ms'][stage]:.1f}" for name in SENSORS)] for stage in stages),
    )


def sizes(kit: Kit, backend: str, seed: int) -> Iterator[list[object]]:
    spin = read_pcd(kit.scene("spin", seed))
    random = np.random.default_rng(seed)
    room = read_pcd(kit.scene("map", seed))

    def in_dust(share: float) -> Path:
        dust = random.uniform(room.min(0), room.max(0), (int(share * 1e6), 3)).astype(np.float32)
        return write_pcd(f"dust{len(dust)}", np.vstack([random.permutation(room)[: 1_000_000 - len(dust)], dust]))

    clouds = {
        "2,000 points of spin": write_pcd("small", random.permutation(spin)[:2000]),
        "roof of 2,048 points": kit.folder / "data/labelled/roof_tallinn_1977.pcd",
        "spin": kit.scene("spin", seed),
        "spin and a point 10 km away": write_pcd("far", np.vstack([spin, [[1e4, 0, 0]]]).astype(np.float32)),
        "spin and 1M duplicates": write_pcd("duplicates", np.vstack([spin, np.tile(spin[:1], (1_000_000, 1))])),
        "1M points of map": kit.scene("map", seed, 1_000_000),
        "10M points of map": kit.scene("map", seed, 10_000_000),
        "1M points of pure noise": write_pcd("noise", random.random((1_000_000, 3), np.float32)),
        "1M points, half map and half dust all through it": in_dust(0.5),
        "The same with three quarters dust": in_dust(0.75),
    }
    for name, cloud in clouds.items():
        count = len(read_pcd(cloud))
        with serving(backend, "--workers", "1") as server:
            idle = server.peak_bytes()
            ms = server.bench(cloud, "--frames", min(300, 5 + 10_000_000 // count))["latency_ms"]["p50"]
            yield [name, f"{ms:.1f}", f"{(server.peak_bytes() - idle) / count:.0f}" if count > 100_000 else ""]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=101)
    args = parser.parse_args()
    kit = Kit(args.kit)
    clouds = {name: (kit.scene(name, args.seed, 1_000_000 if name == "map" else 500_000), name) for name in SENSORS}
    clouds |= {
        name: (valid_points_of(kit.folder / f"data/scans/{name}.pcd"), like) for name, like in REAL_SCANS.items()
    }
    with serving(args.backend) as server:
        beside_peers(kit, server, clouds)
        load = server.bench(clouds["spin"][0], "--concurrency", 8, "--frames", 400)
        rate, p99 = load["results_per_second"], load["latency_ms"]["p99"]
        print(f"\n8 streams of spin: {rate:.0f} frames a second, p99 {p99:.0f} ms.")
    print_table("Sizes and hard cases", ["Cloud", "ms", "Peak host bytes a point"], sizes(kit, args.backend, args.seed))


if __name__ == "__main__":
    main()
