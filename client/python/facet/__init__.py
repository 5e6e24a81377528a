"""Client for Facet, which turns a point cloud into labelled planar regions and a graph of how they touch."""

from facet.client import Client
from facet.errors import FacetError, FrameDropped
from facet.graph import BlindPatch, Component, Edge, PointCounts, Polygon, Region, Route, Score, Staircase
from facet.request import Options
from facet.result import INVALID, NO_REGION, OUTLIER, Result
from facet.stream import Stream

__all__ = [
    "INVALID",
    "NO_REGION",
    "OUTLIER",
    "BlindPatch",
    "Client",
    "Component",
    "Edge",
    "FacetError",
    "FrameDropped",
    "Options",
    "PointCounts",
    "Polygon",
    "Region",
    "Result",
    "Route",
    "Score",
    "Staircase",
    "Stream",
]
