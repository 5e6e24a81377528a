"""Labels a point -1 if it is near and its mean distance to its neighbours is over a share of its range.

Settings: the greatest range, neighbours, the share.
"""

import time
from collections.abc import Sequence

import numpy as np
from clouds import Cloud, Labels
from scipy.spatial import KDTree  # type: ignore[import-untyped, unused-ignore]


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    reach, neighbours, share = settings
    points = cloud.points()
    start = time.perf_counter()
    distinct = KDTree(np.unique(points, axis=0))  # A dual-return LiDAR reports most points twice.
    spacing = distinct.query(points, int(neighbours) + 1)[0][:, 1:].mean(1)
    ranges = np.linalg.norm(points, axis=1)
    return np.where((ranges < reach) & (spacing > share * ranges), -1, 0), (time.perf_counter() - start) * 1000
