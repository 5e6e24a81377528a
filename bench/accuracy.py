"""Prints the tables of docs/accuracy.md."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plane_tables
import region_tables
import scene_tables
from command import print_tables, table_parser
from routes import routes
from service import serving
from suite import HARD, LABELLED, REALISTIC, SENSORS, Sets, Suite
from summary import STEADY, summary
from tables import Row

TABLES: dict[str, Callable[[Suite], list[Row]]] = {
    "sensors": partial(plane_tables.by_set, names=SENSORS),
    "hard": partial(plane_tables.by_set, names=HARD),
    "realistic": partial(plane_tables.by_set, names=REALISTIC),
    "mosd": partial(plane_tables.by_cloud, name="mosd"),
    "roofn3d": partial(plane_tables.by_cloud, name="roofn3d"),
    "labelled": plane_tables.labelled,
    "outliers": plane_tables.outliers,
    "invariance": partial(plane_tables.invariance, names=STEADY),
    "summary": summary,
    "regions": region_tables.regions,
    "realsense": region_tables.realsense,
    "verdicts": region_tables.verdicts,
    "ground": scene_tables.ground,
    "airborne": scene_tables.airborne,
    "drive-ground": scene_tables.drive_ground,
    "drive-steadiness": scene_tables.drive_steadiness,
    "objects": scene_tables.objects,
    "snow": scene_tables.snow,
    "routes": routes,
    "ablation-real": partial(plane_tables.ablation, names=("mosd", "roofn3d", *LABELLED[:4])),
    "ablation": partial(plane_tables.ablation, names=SENSORS),
}
SLOW = ("invariance", "summary", "drive-ground", "drive-steadiness", "routes", "ablation-real", "ablation")


def arguments() -> argparse.Namespace:
    parser = table_parser(__doc__, TABLES)
    parser.add_argument("--quick", action="store_true", help="scenes 1 to 3, one --seed, no peers and no slow tables")
    parser.add_argument("--first-scene", type=int, default=101, help="the simulator's first seed (default 101)")
    parser.add_argument("--scenes", type=int, default=24, help="of each simulated kind (default 24)")
    parser.add_argument("--seeds", type=int, default=3, help="values of Facet's --seed on a scene (default 3)")
    parser.add_argument("--public-seeds", type=int, default=10, help="and on a public cloud (default 10)")
    parser.add_argument("--no-peers", action="store_true")
    if parser.parse_args().quick:
        # These scenes are among those for tuning, so that frequent runs leave the reported ones unseen.
        quick = [name for name in TABLES if name not in SLOW]
        parser.set_defaults(tables=quick, first_scene=1, scenes=3, seeds=1, public_seeds=1, no_peers=True)
    args = parser.parse_args()
    if min(args.scenes, args.seeds, args.public_seeds) < 1:
        parser.error("--scenes, --seeds and --public-seeds must be at least 1")
    return args


def main() -> int:
    args = arguments()
    with tempfile.TemporaryDirectory() as folder, serving(args.backend) as server:
        sets = Sets(args.data, Path(folder), range(args.first_scene, args.first_scene + args.scenes))
        suite = Suite(sets, server, range(args.seeds), range(args.public_seeds), not args.no_peers)
        return print_tables(args, TABLES, suite)


if __name__ == "__main__":
    sys.exit(main())
