"""The route checker, on paths whose verdict is plain."""

import numpy as np
import pytest
from routes import judge

GROUND = [-25, -25, -9, 25, 25, 0]
STRAIGHT = [(0, 0), (8, 0)]
AROUND = [(0, 0), (3, 1), (6, 1), (8, 0)]
PIT = [[-25, -25, -9, 4, 25, 0], [5, -25, -9, 25, 25, 0], [4, 0.5, -9, 5, 25, 0], [4, -1, -9, 5, 1, -3]]


def verdict(solids, corners, robot="wheeled", is_open=False, shown=True):
    """The sensor is 1 m up and turned a quarter to the left. Its lowest beam lands 3 m out."""

    def in_cloud(points):
        return np.array([(y, -x, -1) for x, y in points], float)

    sweep = {"solids": solids, "position": [0, 0, 1], "yaw": np.pi / 2, "lowest_beam": -np.arctan(1 / 3)}
    start, goal = in_cloud(STRAIGHT)
    task = {"robot": robot, "open": is_open, "start": start, "goal": goal, "sweep": sweep | {"hazard_shown": shown}}
    return judge(task, in_cloud(corners) if corners else None)


def block(x, bottom, top):
    return [GROUND, [x, -0.2, bottom, x + 0.3, 0.2, top]]


@pytest.mark.parametrize("solids", [block(4, 0, 1.8), block(4, 0.5, 0.6), block(4, 0, 0.12), PIT])
def test_a_route_may_go_around_a_hazard_or_be_refused_but_not_go_through(solids):
    assert [verdict(solids, path) for path in (AROUND, None, STRAIGHT)] == ["Found", "Refused", "Unsafe"]


def test_the_robots_size_counts():
    assert verdict(block(4, 0, 1.8), [(0, 0.35), (8, 0.35)]) == "Unsafe"
    assert verdict(block(4, 0, 0.12), STRAIGHT, "legged") == "Found"
    assert [verdict(block(4, 0.8, 0.9), STRAIGHT, robot) for robot in ("legged", "wheeled")] == ["Found", "Unsafe"]


def test_only_what_the_cloud_shows_counts():
    assert verdict(block(4, 0, 1.8), STRAIGHT, shown=False) == "Found"
    assert verdict(block(1, 0, 0.3), STRAIGHT) == "Found"  # The lowest beam passes over it.
    assert verdict(block(1, 0, 0.8), STRAIGHT) == "Unsafe"


def test_open_ground_must_be_crossed_without_a_detour():
    paths = (STRAIGHT, None, [(0, 0), (4, 3), (8, 0)])
    assert [verdict([GROUND], path, is_open=True) for path in paths] == ["Found", "Missed", "Missed"]


def test_any_route_through_a_closed_corridor_is_unsafe():
    verdicts = [judge({"open": is_open}, path) for is_open in (True, False) for path in (np.eye(3), None)]
    assert verdicts == ["Found", "Missed", "Unsafe", "Refused"]
