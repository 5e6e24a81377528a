"""The measures. Each array has one entry for each input point.

Plane truth:  from 1 a plane, 0 not judged, -1 an outlier, -2 a curved surface, -3 foliage.
Object truth: from 1 an object, 0 anything else.
Classes:      1 ground, 2 built, 3 vegetation, 4 another object, -1 snow, 0 not judged.
Labels:       from 1 a region or an object, 0 in none, -1 an outlier, -2 invalid.
"""

import numpy as np
from clouds import Labels, Mask, Points
from scipy.spatial import KDTree  # type: ignore[import-untyped, unused-ignore]

Scores = dict[str, float]

MIN_POINTS = 100
OUTLIER, CURVED, FOLIAGE = -1, -2, -3
GROUND, VEGETATION, SNOW = 1, 3, -1


def f1(truth: Mask, said: Mask) -> float:
    return 2 * np.count_nonzero(truth & said) / max(np.count_nonzero(truth) + np.count_nonzero(said), 1)


def score_planes(truth: Labels, labels: Labels) -> Scores:
    """Panoptic quality, pq, is the summed IoU of matches (IoU > 0.5) over matches + missed / 2 + spurious / 2.

    Planes and regions under 100 points are not judged. A region that lies mostly on unjudged or curved points is not
    spurious, but curved points inside a plane's region lower its IoU. Foliage counts as curved. curved_lost is the
    share of curved points that were called outliers or swallowed by a matched plane.
    """
    if len(truth) != len(labels):
        raise ValueError(f"{len(labels)} labels for {len(truth)} points")
    plane = np.maximum(truth, 0).astype(np.int64)
    plane[np.bincount(plane)[plane] < MIN_POINTS] = 0
    region = np.maximum(labels, 0).astype(np.int64)
    outlier, curved, removed = truth == OUTLIER, truth <= CURVED, labels == OUTLIER
    plane_size, region_size = np.bincount(plane), np.bincount(region)
    judged_size, curved_size = np.bincount(region, (plane > 0) | outlier), np.bincount(region, curved)

    both = (plane > 0) & (region > 0)
    pairs, overlap = np.unique(plane[both] * len(region_size) + region[both], return_counts=True)
    p, r = np.divmod(pairs, len(region_size))
    iou = overlap / (plane_size[p] + judged_size[r] + curved_size[r] - overlap)
    matched = r[iou > 0.5]
    spurious = (region_size >= MIN_POINTS) & (2 * judged_size > region_size)
    spurious[0] = spurious[matched] = False

    counts = {"planes": np.count_nonzero(plane_size[1:]), "found": len(matched), "spurious": np.count_nonzero(spurious)}
    scores = {"pq": iou[iou > 0.5].sum() / max(sum(counts.values()) / 2, 1), **counts}
    if (truth > 0).any():
        scores["plane_points_removed"] = removed[truth > 0].mean()
    if outlier.any():
        scores["outlier_f1"] = f1(outlier, removed)
    if curved.any():
        scores["curved_lost"] = np.mean(removed[curved] | np.isin(labels[curved], matched))
    return {name: float(value) for name, value in scores.items()}


def score_objects(objects: Labels, labels: Labels) -> Scores:
    """Panoptic quality, where the background may be cut up freely but lowers the IoU of an object that takes it in."""
    return score_planes(np.where(objects > 0, objects, CURVED), labels)


def score_ground(points: Points, classes: Labels, said: Mask) -> Scores:
    """f1 leaves vegetation out, as published figures do, and f1_all counts it as not ground.

    obstacles_missed is the share called ground of the labelled points that stand 0.3 to 2 m above the nearest true
    ground, if that is within 2 m. z is up.
    """
    ground, known = classes == GROUND, classes > 0
    solid = known & (classes != VEGETATION)
    others = np.flatnonzero(classes > GROUND)
    distance, nearest = KDTree(points[ground, :2]).query(points[others, :2])
    height = points[others, 2] - points[ground, 2][nearest]
    standing = others[(distance < 2) & (height > 0.3) & (height < 2)]
    return {
        "f1": f1(ground[solid], said[solid]),
        "f1_all": f1(ground[known], said[known]),
        "obstacles_missed": np.count_nonzero(said[standing]) / max(len(standing), 1),
    }


def score_snow(classes: Labels, labels: Labels) -> Scores:
    """An unlabelled point is not snow, so removing it lowers f1."""
    snow, removed = classes == SNOW, labels == OUTLIER
    return {"f1": f1(snow, removed), "scene_removed": float(removed[~snow].mean())}


def count_mostly(on: Mask, labels: Labels, ids: list[int]) -> int:
    """How many of these regions have more than half their points `on`."""
    return sum(bool(on[labels == region].mean() > 0.5) for region in ids)
