"""Turns each source's own files into the benchmark's: points, and truth of the kinds in scores.py."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from box_faces import box_faces
from clouds import Labels, Points
from numpy.typing import NDArray

# By suffix. Points in rows and columns make an organised cloud, and a path is copied.
Converted = dict[str, NDArray[Any] | Path]

# The source's ids of ground, of what is built, of vegetation, of other objects, and of snow.
Classes = tuple[Iterable[int], ...]
SEMANTIC_KITTI: Classes = (
    (40, 44, 48, 49, 60, 72), (50, 51, 52), (70,), (*range(10, 33), 71, 80, 81, 99, *range(252, 260)), (110,),
)  # fmt: skip
OPEN3D_KITTI: Classes = ((9, 10, 11, 12, 17), (13, 14), (15,), (*range(1, 9), 16, 18, 19), ())
NUSCENES: Classes = ((0, 1), (2,), (), (3, 5, 6, 7, 8, 9), ())  # Its class 4 mixes terrain and trees.
RELLIS: Classes = ((1, 3, 10, 23, 31, 33), (12, 18, 27), (4, 19), (5, 8, 9, 15, 17, 34), ())
LAST_MOSD_BOXES = 24  # Later scenes hold cylinders.


def classes_of(ids: Labels, groups: Classes) -> Labels:
    return np.select([np.isin(ids, list(group)) for group in groups], [1, 2, 3, 4, -1])


def pcd_fields(path: Path) -> dict[str, NDArray[Any]]:
    """Open3D reads every encoding of PCD, with every field."""
    import open3d  # type: ignore[import-not-found, import-untyped, unused-ignore]

    point: Any = open3d.t.io.read_point_cloud(path).point
    return {name: point[name].numpy().squeeze() for name in point}


def from_depth(png: Path, per_metre: float, focal: tuple[float, float], centre: tuple[float, float]) -> Points:
    import open3d

    z = np.asarray(open3d.io.read_image(png)) / per_metre
    row, column = np.indices(z.shape)
    return np.dstack([(column - centre[0]) * z / focal[0], (row - centre[1]) * z / focal[1], z])


def kitti_scan(scan: Path, labels: Path) -> tuple[Points, Labels]:
    """Each label holds a class in its low 16 bits and an instance in the rest."""
    return np.fromfile(scan, "<f4").reshape(-1, 4)[:, :3], np.fromfile(labels, "<u4")


def semantic_kitti(scan: Path, labels: Path) -> Converted:
    points, ids = kitti_scan(scan, labels)
    objects = np.zeros(len(ids), int)
    objects[ids >> 16 > 0] = np.unique(ids[ids >> 16 > 0], return_inverse=True)[1] + 1
    return {"pcd": points, "classes": classes_of(ids & 0xFFFF, SEMANTIC_KITTI), "objects": objects}


def rellis(scan: Path, labels: Path) -> Converted:
    points, ids = kitti_scan(scan, labels)
    returned = points.any(1)
    return {"pcd": points[returned], "classes": classes_of(ids[returned] & 0xFFFF, RELLIS)}


def open3d_kitti(points: Path, labels: Path) -> Converted:
    return {"pcd": np.load(points)[:, :3], "classes": classes_of(np.load(labels).ravel(), OPEN3D_KITTI)}


def nuscenes_image(image: Path) -> Converted:
    """Each pixel holds x, y, z, intensity, range and class."""
    pixels = np.load(image).reshape(-1, 6)
    pixels = pixels[pixels[:, 4] > 0]
    return {"pcd": pixels[:, :3], "classes": classes_of(pixels[:, 5], NUSCENES)}


def isprs(whole: Path, ground: Path) -> Converted:
    points, bare = (pcd_fields(path)["positions"] for path in (whole, ground))
    on_ground = set(map(bytes, bare))
    classes = np.array([1 if bytes(point) in on_ground else 4 for point in points])
    return {"pcd": points - np.median(points, axis=0).round(), "classes": classes}


def mosd(scene: Path) -> Converted:
    fields = pcd_fields(scene)
    ids = fields["label"].astype(int)  # 0 is no return, and 1 to 9 are the table.
    points, objects = fields["positions"][ids > 0], np.where(ids < 10, 0, ids)[ids > 0]
    boxes = int(scene.stem.removeprefix("learn")) <= LAST_MOSD_BOXES
    return {"pcd": points, "objects": objects, "truth": box_faces(points, objects) if boxes else objects == 0}


def roofn3d(points: Path, faces: Path) -> Converted:
    ids = np.loadtxt(faces, dtype=int)
    return {"pcd": np.loadtxt(points), "truth": np.where(ids == 5, 0, ids)}  # 5 is no roof face.


def tallinn(table: Path) -> Converted:
    rows = np.loadtxt(table)
    return {"pcd": rows[:, :3] - rows[:, :3].mean(0).round(), "truth": rows[:, 3] + 1}


def polyfit(ply: Path) -> Converted:
    rows = np.loadtxt(ply.read_text().split("end_header\n")[1].splitlines())
    points = rows[:, :3].astype(np.float32)
    return {"pcd": points - rows[:, :3].mean(0).round(), "truth": rows[:, -1] + 1}


def synpeb(scan: Path) -> Converted:
    fields = pcd_fields(scan)
    return {"pcd": fields["positions"], "truth": np.unique(fields["intensity"], return_inverse=True)[1] + 1}


def icl_nuim(png: Path, planes: Path) -> Converted:
    points = from_depth(png, 5000, (481.2, -480), (319.5, 239.5)).reshape(-1, 3)
    return {"pcd": points, "truth": np.unique(np.load(planes).ravel(), return_inverse=True)[1]}


def realsense(png: Path) -> Converted:
    return {"pcd": from_depth(png, 1000, (307.85, 307.86), (204.47, 121.66))}


def kitti_poses(poses: Path, calibration: Path) -> Converted:
    """KITTI's poses are the camera's, and Tr takes the LiDAR's frame to the camera's. Keeps the first ten."""

    def square(numbers: Points) -> Points:
        return np.vstack([numbers.reshape(3, 4), [0, 0, 0, 1]])

    to_camera = square(np.array(calibration.read_text().split("Tr:")[1].split()[:12], float))
    lidar = [square(row) @ to_camera for row in np.loadtxt(poses, max_rows=10)]
    return {"poses": np.array([np.linalg.solve(lidar[0], pose)[:3].ravel() for pose in lidar])}


CONVERTERS: dict[str, Callable[..., Converted]] = {
    "as_is": lambda cloud: {"pcd": cloud},
    "icl_nuim": icl_nuim,
    "isprs": isprs,
    "kitti_poses": kitti_poses,
    "mosd": mosd,
    "nuscenes_image": nuscenes_image,
    "open3d_kitti": open3d_kitti,
    "polyfit": polyfit,
    "poses": lambda *files: {"poses": np.array([np.loadtxt(file) for file in files])},
    "positions": lambda cloud: {"pcd": pcd_fields(cloud)["positions"]},
    "realsense": realsense,
    "rellis": rellis,
    "roofn3d": roofn3d,
    "semantic_kitti": semantic_kitti,
    "synpeb": synpeb,
    "tallinn": tallinn,
}
