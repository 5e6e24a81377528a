"""Asks `facet route` for a way through simulated scenes, and checks it against the true solids.

A route is unsafe if the robot would hit or drop off something that the cloud shows. Under the lowest beam that means:
on a bearing where that beam does not land on the ground. A goal on open ground should be reached.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from clouds import Cloud, Points
from service import Server
from suite import Suite, in_parallel
from tables import Row

SCENES = (
    "open", "person", "post", "crate", "bar", "kerb", "pit", "stairwell",
    "clear", "net", "trench", "smoothed_kerb", "ladder",
)  # fmt: skip
ROBOTS = {"wheeled": (0.3, 0.04, 1.0), "legged": (0.25, 0.22, 0.7)}  # Radius, highest step and height.
# Metres allowed for the terrain's cells, across and in height.
SIDE_SLACK, HEIGHT_SLACK = 0.08, 0.05
STRIDE = 0.03
DETOUR = 1.15


def ranges(solids: Points, eye: Points, rays: Points) -> Points:
    """How far each ray goes. A solid is its lowest and highest corner."""
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = ((corners - eye)[:, None] / rays for corners in (solids[:, :3], solids[:, 3:]))
    enter, leave = np.minimum(low, high).max(2), np.maximum(low, high).min(2)
    return np.asarray(np.where((enter <= leave) & (enter > 0), enter, np.inf).min(0))


def trouble(solids: Points, path: Points, robot: str) -> Points:
    """The spots under the robot where it would hit something or drop."""
    radius, step, height = ROBOTS[robot]
    along = np.vstack([np.linspace(a, b, int(np.linalg.norm(b - a) / STRIDE) + 2) for a, b in pairwise(path)])
    grid = np.arange(-10, 11) * STRIDE
    disc = np.array([(x, y, 0) for x in grid for y in grid if np.hypot(x, y) <= radius - SIDE_SLACK])
    spots = (along[:, None] + disc).reshape(-1, 3)
    z, hit, held = spots[:, 2], np.zeros(len(spots), bool), np.zeros(len(spots), bool)
    for low, high in solids.reshape(-1, 2, 3):
        over = ((spots[:, :2] >= low[:2]) & (spots[:, :2] <= high[:2])).all(1)
        hit |= over & (high[2] > z + step + HEIGHT_SLACK) & (low[2] < z + height - HEIGHT_SLACK)
        held |= over & (high[2] > z - step - HEIGHT_SLACK) & (low[2] < z)
    return np.asarray(spots[hit | ~held])


def is_unsafe(sweep: dict[str, Any], path: Points, robot: str) -> bool:
    solids, eye, dip = np.array(sweep["solids"], float), np.array(sweep["position"], float), -sweep["lowest_beam"]
    cosine, sine = np.cos(sweep["yaw"]), np.sin(sweep["yaw"])
    spots = trouble(solids, path @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]]) + eye, robot)
    out = np.linalg.norm(spots[:, :2], axis=1)
    lowest = np.column_stack([spots[:, :2] / out[:, None] * np.cos(dip), np.full(len(spots), -np.sin(dip))])
    evident = (out > eye[2] / np.tan(dip)) | (abs(ranges(solids, eye, lowest) - eye[2] / np.sin(dip)) > 0.1)
    return bool(sweep["hazard_shown"] and evident.any())


def judge(task: dict[str, Any], path: Points | None) -> str:
    """Found and Refused are right. Unsafe and Missed are faults."""
    if path is None:
        return "Missed" if task["open"] else "Refused"
    if "sweep" not in task:
        return "Found" if task["open"] else "Unsafe"
    straight = np.linalg.norm(np.subtract(task["goal"], task["start"]))
    if task["open"] and np.linalg.norm(np.diff(path, axis=0), axis=1).sum() > DETOUR * straight:
        return "Missed"
    return "Unsafe" if is_unsafe(task["sweep"], path, task["robot"]) else "Found"


def outcome(server: Server, cloud: Cloud) -> str:
    task = cloud.description()["route"]
    ends = [f"--{flag}={','.join(f'{v:.3f}' for v in task[end])}" for flag, end in (("from", "start"), ("to", "goal"))]
    scale = ["--scale", task["scale"]] if "scale" in task else []
    route = server.ask("route", cloud.path, "--robot", task["robot"], *ends, *scale)["route"]
    return judge(task, np.reshape(route["path"], (-1, 3)) if route["found"] else None)


def routes(suite: Suite) -> list[Row]:
    rows: list[Row] = []
    every: list[str] = []
    kinds = ("Found", "Refused", "Unsafe", "Missed")
    for name in (f"route_{scene}" for scene in SCENES):
        outcomes = in_parallel(lambda cloud: outcome(suite.server, cloud), suite.sets[name])
        faults = [seed for seed, said in zip(suite.sets.scenes, outcomes, strict=True) if said in kinds[2:]]
        counts = {kind: outcomes.count(kind) for kind in kinds}
        rows.append({"Scene": name, **counts, "First seeds at fault": ", ".join(map(str, faults[:3]))})
        every += outcomes
    return [*rows, {"Scene": "All", **{kind: every.count(kind) for kind in kinds}}]
