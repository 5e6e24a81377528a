"""Client for Facet, which turns a point cloud into labelled planar regions and a graph of how they touch."""

from facet.client import Client as Client
from facet.errors import FacetError as FacetError
from facet.errors import FrameDropped as FrameDropped
from facet.graph import *  # noqa: F403  # Region, Edge and the other messages of a result.
from facet.request import Options as Options
from facet.result import INVALID as INVALID
from facet.result import NO_REGION as NO_REGION
from facet.result import OUTLIER as OUTLIER
from facet.result import Result as Result
from facet.stream import Stream as Stream
