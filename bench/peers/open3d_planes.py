"""Open3D's planar patches. Settings: voxel size, neighbours, angle in degrees, limit.

Open3D returns boxes, not labels: a point gets the nearest patch whose box, thickened to the limit, holds it. That step
is not timed.
"""

import time
from collections.abc import Sequence

import numpy as np
import open3d  # type: ignore[import-not-found, import-untyped, unused-ignore]
from clouds import Cloud, Labels


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    voxel, neighbours, angle, limit = settings
    whole = open3d.io.read_point_cloud(cloud.path)
    start = time.perf_counter()
    sampled, _ = (whole.voxel_down_sample(voxel) if voxel else whole).remove_statistical_outlier(8, 3)
    search = open3d.geometry.KDTreeSearchParamKNN(int(neighbours))
    sampled.estimate_normals(search)
    patches = sampled.detect_planar_patches(
        normal_variance_threshold_deg=angle, min_plane_edge_length=0.1, min_num_points=30, search_param=search
    )
    ms = (time.perf_counter() - start) * 1000

    points = np.asarray(whole.points)
    labels, nearest = np.zeros(len(points), int), np.full(len(points), float(limit))
    for number, box in enumerate(patches, 1):
        local = np.abs((points - box.center) @ box.R)
        inside = (local[:, :2] <= box.extent[:2] / 2 + limit).all(1) & (local[:, 2] < nearest)
        labels[inside], nearest[inside] = number, local[inside, 2]
    return labels, ms
