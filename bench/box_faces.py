"""Plane truth for mOSD, which labels whole objects only: RANSAC splits each box into its faces."""

import numpy as np
from clouds import Labels, Mask, Points

TOLERANCE = 0.006
MIN_FACE_POINTS = 500
TRIALS = 500


def largest_plane(points: Points, random: np.random.Generator) -> Mask:
    best = np.zeros(len(points), bool)
    for a, b, c in points[random.integers(len(points), size=(TRIALS, 3))]:
        normal = np.cross(b - a, c - a)
        inside = abs((points - a) @ normal) < TOLERANCE * np.linalg.norm(normal)
        best = inside if inside.sum() > best.sum() else best
    return best


def box_faces(points: Points, objects: Labels) -> Labels:
    """The table is plane 1. Each point of an object goes to the nearest of its faces, if one is near enough."""
    random, truth = np.random.default_rng(0), np.where(objects == 0, 1, 0)
    for box in np.unique(objects[objects > 0]):
        own = points[objects == box].astype(float)
        left, distances = own, []
        while len(left) >= MIN_FACE_POINTS and (face := largest_plane(left, random)).sum() >= MIN_FACE_POINTS:
            centre = left[face].mean(0)
            distances.append(abs((own - centre) @ np.linalg.eigh(np.cov(left[face].T))[1][:, 0]))
            left = left[~face]
        if distances:
            near = np.min(distances, axis=0) < TOLERANCE
            truth[objects == box] = np.where(near, np.argmin(distances, axis=0) + truth.max() + 1, 0)
    return truth
