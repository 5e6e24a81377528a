"""Patchwork++ labels the ground of one LiDAR sweep 1, and the rest 0. Its one setting is the sensor's height."""

import time
from collections.abc import Sequence

import numpy as np
import pypatchworkpp  # type: ignore[import-not-found, import-untyped, unused-ignore]
from clouds import Cloud, Labels


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    parameters = pypatchworkpp.Parameters()
    (parameters.sensor_height,) = settings
    parameters.enable_RNR = False  # It needs intensities.
    patchwork = pypatchworkpp.patchworkpp(parameters)
    points = np.pad(cloud.points(), ((0, 0), (0, 1)), constant_values=1)
    for _ in range(5):  # It adapts its thresholds from frame to frame, so the last run is the one scored.
        start = time.perf_counter()
        patchwork.estimateGround(points)
        ms = (time.perf_counter() - start) * 1000
    labels = np.zeros(len(points), int)
    labels[patchwork.getGroundIndices()] = 1
    return labels, ms
