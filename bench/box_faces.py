"""Plane truth for mOSD, which labels whole objects only: RANSAC splits each box into its faces."""

import numpy as np
from clouds import Labels, Mask, Points

TOLERANCE = 0.006
MIN_FACE_POINTS = 500
TRIALS = 500
REFITS = 5


def largest_plane(points: Points, random: np.random.Generator) -> Mask:
    best = np.zeros(len(points), bool)
    for a, b, c in points[random.integers(len(points), size=(TRIALS, 3))]:
        normal = np.cross(b - a, c - a)
        inside = abs((points - a) @ normal) < TOLERANCE * np.linalg.norm(normal)
        best = inside if inside.sum() > best.sum() else best
    return best


def nearest_faces(points: Points, faces: list[Points]) -> Labels:
    """From 1, the face whose plane is nearest to each point, or 0 if none is near enough."""
    distances = [abs((points - face.mean(0)) @ np.linalg.eigh(np.cov(face.T))[1][:, 0]) for face in faces]
    return np.asarray(np.argmin([np.full(len(points), TOLERANCE), *distances], axis=0))


def box_faces(points: Points, objects: Labels) -> Labels:
    """The table is plane 1."""
    random, truth = np.random.default_rng(0), np.where(objects == 0, 1, 0)
    for box in np.unique(objects[objects > 0]):
        own = points[objects == box].astype(float)
        left, faces = own, []
        while len(left) >= MIN_FACE_POINTS and (face := largest_plane(left, random)).sum() >= MIN_FACE_POINTS:
            faces.append(left[face])
            left = left[~face]
        for _ in range(REFITS):  # The first face took a strip of each of its neighbours.
            nearest = nearest_faces(own, faces)
            faces = [own[nearest == number] for number in np.unique(nearest[nearest > 0])]
        truth[objects == box] = np.where(nearest > 0, nearest + truth.max(), 0)
    return truth
