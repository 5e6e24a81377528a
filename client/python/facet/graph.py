"""The parts of a result as plain objects. result.proto and navigation.proto describe each field."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facet import protocol

Points = NDArray[np.float64]  # N by 3.


@dataclass(frozen=True)
class Polygon:
    outer: Points
    holes: list[Points]


@dataclass(frozen=True)
class Region:
    id: int
    points: int
    planar: bool
    normal: list[float]
    offset: float
    centroid: list[float]
    rms: float
    area: float
    kind: str
    outline: list[Polygon] = field(repr=False, compare=False)
    step_height: float
    standable: bool | None
    track: int


@dataclass(frozen=True)
class Edge:
    a: int
    b: int
    boundary: NDArray[np.float64] = field(repr=False, compare=False)  # Segments: N by 2 by 3.
    length: float
    angle: float
    shape: str
    step_height: float
    crossable: bool | None


@dataclass(frozen=True)
class Staircase:
    treads: list[int]
    rise: float
    going: float
    width: float
    heading: list[float]
    steps: int
    bottom: int
    top: int


@dataclass(frozen=True)
class Route:
    found: bool
    reason: str
    regions: list[int]
    crossings: Points = field(compare=False)
    path: Points = field(compare=False)
    length: float


@dataclass(frozen=True)
class BlindPatch:
    centre: list[float]
    radius: float
    region: int


@dataclass(frozen=True)
class Component:
    points: int
    log_trees: float
    estimated: bool
    kept: bool


@dataclass(frozen=True)
class Score:
    nic: float
    aic: float
    standard_error: float
    regions: int
    samples: int


@dataclass(frozen=True)
class PointCounts:
    total: int
    in_regions: int
    unassigned: int
    outliers: int
    invalid: int


def _points(flat: list[float]) -> Points:
    return np.array(flat, np.float64).reshape(-1, 3)


def region_of(message: Any) -> Region:
    values = protocol.plain(message)
    values["outline"] = [
        Polygon(_points(polygon["outer"]["xyz"]), [_points(hole["xyz"]) for hole in polygon["holes"]])
        for polygon in values["outline"]
    ]
    return Region(**values)


def edge_of(message: Any) -> Edge:
    values = protocol.plain(message)
    values["boundary"] = _points(values["boundary"]).reshape(-1, 2, 3)
    return Edge(**values)


def route_of(message: Any) -> Route:
    values = protocol.plain(message)
    values.update(crossings=_points(values["crossings"]), path=_points(values["path"]))
    return Route(**values)
