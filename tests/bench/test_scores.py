"""Every expected figure is worked out by hand from the measure's definition."""

import numpy as np
import pytest
from pytest import approx
from scene_tables import steadiness
from scores import count_mostly, score_ground, score_objects, score_planes, score_snow
from service import Segmentation


def runs(*groups):
    """Two columns of labels, from (count, first, second) for each group of points."""
    counts, *columns = np.array(groups).T
    return [np.repeat(column, counts) for column in columns]


@pytest.mark.parametrize(
    ("groups", "pq"),
    [
        pytest.param([(200, 1, 7), (300, 2, 3)], 1, id="perfect under other ids"),
        pytest.param([(200, 1, 0), (300, 2, -1)], 0, id="nothing found"),
        pytest.param([(200, 1, 1), (300, 2, 1)], 0.6 / 1.5, id="merged"),
        pytest.param([(300, 1, 1), (100, 1, 2)], 0.75 / 1.5, id="split"),
        pytest.param([(200, 1, 1), (200, 1, 2)], 0, id="an IoU of a half is no match"),
        pytest.param([(301, 1, 1), (99, 1, 2)], 301 / 400, id="a small region is not spurious"),
        pytest.param([(200, 1, 1), (99, 2, 0)], 1, id="a small plane is not missed"),
        pytest.param([(200, 1, 1), (500, 0, 1), (500, 0, 2)], 1, id="unjudged points are free"),
        pytest.param([(200, 1, 1), (50, -2, 1), (50, -3, 1), (500, -3, 2)], 2 / 3, id="curved points lower the IoU"),
        pytest.param([(200, 1, 1), (100, -1, 2)], 1 / 1.5, id="a region of outliers is spurious"),
    ],
)
def test_panoptic_quality(groups, pq):
    assert score_planes(*runs(*groups))["pq"] == approx(pq)


def test_outliers_and_curved_points():
    scores = score_planes(*runs((190, 1, 1), (10, 1, -1), (30, -1, -1), (10, -1, 0), (5, -2, 1), (15, -2, 2)))
    assert scores["outlier_f1"] == approx(0.75)
    assert scores["plane_points_removed"] == approx(0.05)
    assert scores["curved_lost"] == approx(0.25)


def test_labels_of_another_cloud_are_refused():
    with pytest.raises(ValueError, match="2 labels for 3 points"):
        score_planes(np.ones(3, int), np.ones(2, int))


def test_an_object_pays_for_the_table_that_it_takes_in():
    assert score_objects(*runs((300, 20, 1), (100, 0, 1), (900, 0, 2), (900, 0, 3)))["pq"] == approx(0.75)


def test_ground():
    rows = np.array(
        [  # x, z, class, said
            (0, 0, 1, 1), (1, 0, 1, 1), (2, 5, 1, 0),
            (0, 1, 2, 1), (2, 6, 4, 0), (0, 1.5, 3, 0),  # Obstacles, each above its own ground.
            (0, 0.1, 3, 1), (0, 3, 2, 0), (9, 6, 4, 1), (0, 1, 0, 1),  # Too low, too high, too far, unlabelled.
        ]
    )  # fmt: skip
    scores = score_ground(np.c_[rows[:, 0], np.zeros(len(rows)), rows[:, 1]], rows[:, 2].astype(int), rows[:, 3] > 0)
    assert scores == approx({"f1": 4 / 7, "f1_all": 4 / 8, "obstacles_missed": 1 / 3})


def test_snow():
    scores = score_snow(*runs((6, -1, -1), (4, -1, 1), (2, 0, -1), (18, 2, 1)))
    assert scores == approx({"f1": 12 / 18, "scene_removed": 0.1})


def test_a_region_is_on_foliage_only_if_most_of_it_is():
    on, labels = runs((3, 1, 1), (2, 0, 1), (2, 1, 2), (2, 0, 2), (5, 1, 3))
    assert count_mostly(on > 0, labels, [1, 2]) == 1


def test_steadiness_compares_only_points_that_both_scans_hold():
    last, this = np.outer([0, 1, 2, 3], [1, 0, 0]), np.outer([2.05, 1, 0, 7], [1, 0, 0])
    scores = steadiness([last, this])([np.array([1, 1, 0, 1], bool), np.array([1, 1, 1, 0], bool)])
    assert scores == approx({"agreement": 4 / 5, "share": 6 / 8})


def test_ground_and_objects_are_read_from_the_region_graph():
    regions = [{"id": i, "kind": kind} for i, kind in enumerate(["level", "wall", "stairs", "other"], 1)]
    edges = [
        {"a": 1, "b": 2, "shape": "concave"},
        {"a": 2, "b": 3, "shape": "convex"},
        {"a": 3, "b": 4, "shape": "convex"},
    ]
    segmentation = Segmentation(np.array([1, 2, 3, 4, 0, -1]), {"regions": regions, "edges": edges})
    assert segmentation.ground().tolist() == [True, False, True, False, False, False]
    floor, *box, loose, outlier = segmentation.objects()
    assert (len({floor, *box}), len(set(box)), loose, outlier) == (2, 1, 0, -1)
