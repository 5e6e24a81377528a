"""Objects as the Euclidean clusters of what is left without the table or the ground.

Settings: the distance to RANSAC's largest plane (table_clusters) or the sensor's height for Patchwork++
(ground_clusters), then the widest gap within a cluster.
"""

import time
from collections.abc import Sequence

import numpy as np
import open3d  # type: ignore[import-not-found, import-untyped, unused-ignore]
from clouds import Cloud, Labels

from peers import patchwork


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    support, gap = settings
    whole = open3d.io.read_point_cloud(cloud.path)
    left, ms = np.ones(len(whole.points), bool), 0.0
    if method == "ground_clusters":
        ground, ms = patchwork.label(cloud, method, [support])
        left = ground == 0
    start = time.perf_counter()
    if method == "table_clusters":
        open3d.utility.random.seed(0)
        left[whole.segment_plane(support, 3, 1000)[1]] = False
    labels = np.zeros(len(left), int)
    labels[left] = np.asarray(whole.select_by_index(np.flatnonzero(left).tolist()).cluster_dbscan(gap, 1)) + 1
    return labels, ms + (time.perf_counter() - start) * 1000
