"""The cloth simulation filter labels the ground of an airborne scan 1, and the rest 0.

Settings: cloth resolution, rigidness from 1 to 3, height threshold, and 1 to smooth slopes.
"""

import time
from collections.abc import Sequence

import CSF  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
from clouds import Cloud, Labels


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    resolution, rigidness, threshold, smooth = settings
    cloth = CSF.CSF()
    cloth.params.cloth_resolution, cloth.params.rigidness = resolution, int(rigidness)
    cloth.params.class_threshold, cloth.params.bSloopSmooth = threshold, bool(smooth)
    points, ground = cloud.points().astype(float), CSF.VecInt()
    start = time.perf_counter()
    cloth.setPointCloud(points)
    cloth.do_filtering(ground, CSF.VecInt(), False)
    ms = (time.perf_counter() - start) * 1000
    labels = np.zeros(len(points), int)
    labels[list(ground)] = 1
    return labels, ms
