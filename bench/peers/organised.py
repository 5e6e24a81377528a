"""PCL's segmentation of depth images. Settings: smoothing in pixels, angle in degrees, distance."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from clouds import Camera, Cloud, Labels, Points, write_pcd

from peers.compiled import built, drive


def pixels_of(points: Points, camera: Camera) -> tuple[Labels, Labels]:
    """The pixels that points in the camera's own frame fall in, and the first point in each."""
    size = np.array([camera.columns, camera.rows])
    at = np.rint(points[:, :2] / points[:, 2:] * camera.focal + (size - 1) / 2).astype(int)
    seen = np.flatnonzero((points[:, 2] > 0) & ((at >= 0) & (at < size)).all(1))
    pixels, first = np.unique(at[seen, 1] * camera.columns + at[seen, 0], return_index=True)
    return pixels, seen[first]


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    camera = cloud.camera
    if camera is None:
        raise ValueError(f"{cloud.name} is no depth frame")
    points = camera.in_own_frame(cloud.points())
    pixels, owners = pixels_of(points, camera)
    image = np.full((camera.rows * camera.columns, 3), np.nan)
    image[pixels] = points[owners]
    with tempfile.NamedTemporaryFile(suffix=".pcd") as file:
        by_pixel, ms = drive([built("organised"), write_pcd(Path(file.name), image, camera.rows)], settings)
    labels = np.zeros(len(points), int)
    labels[owners] = by_pixel[pixels]
    return labels, ms
