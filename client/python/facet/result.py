from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

import grpc
import numpy as np
from numpy.typing import NDArray

from facet import graph, protocol
from facet.errors import FacetError, FrameDropped

if TYPE_CHECKING:
    import networkx

NO_REGION = 0
OUTLIER = -1
INVALID = -2


def failure_of(answer: Any) -> FacetError | None:
    if answer.HasField("error"):
        names = {code.value[0]: code.name for code in grpc.StatusCode}
        return FacetError(answer.error.message, names.get(answer.error.code, "UNKNOWN"))
    if answer.HasField("drop"):
        expired = answer.drop.reason == answer.drop.EXPIRED
        return FrameDropped("the frame's deadline passed", "DEADLINE_EXCEEDED") if expired else superseded()
    return None


def superseded() -> FrameDropped:
    return FrameDropped("a newer frame took its place", "ABORTED")


class Result:
    """One frame's answer. Arrays have a row per input point, in input order. The graph is built when first used."""

    def __init__(self, responses: list[Any], outputs: Collection[str]) -> None:
        answer = responses[0].answer
        self._outputs = outputs
        self._arrays = {
            field.name: bytearray().join(getattr(response.arrays, field.name) for response in responses)
            for field in responses[0].arrays.DESCRIPTOR.fields
        }
        self._label_bytes = answer.label_bytes or 4
        large = self._arrays.pop("result")
        self._message = protocol.ResultMessage.FromString(bytes(large) or answer.result.SerializeToString())
        self.stamp_ns: int = answer.stamp_ns
        self.frame_name: str = answer.frame_name
        self.queue_wait_ms: float = answer.queue_wait_ms
        self.backend: str = self._message.backend
        self.timings_ms: dict[str, float] = dict(self._message.timings_ms)
        self.notes: list[str] = list(self._message.notes)
        self.component_count: int = self._message.component_count
        self.up_implausible: bool = self._message.up_implausible
        self.score = graph.Score(**protocol.plain(self._message.score))
        self.points = graph.PointCounts(**protocol.plain(self._message.points))

    def __repr__(self) -> str:
        regions, edges = len(self._message.regions), len(self._message.edges)
        return f"<facet.Result: {self.points.total} points, {regions} regions, {edges} edges>"

    def _array(self, name: str, dtype: str) -> NDArray[Any]:
        if name not in self._outputs:
            raise AttributeError(f"{name} were not asked for; pass outputs=[..., {name!r}]")
        return np.frombuffer(self._arrays[name], dtype)

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """From 1 a region, else NO_REGION, OUTLIER or INVALID."""
        return self._array("labels", f"<i{self._label_bytes}").astype(np.int32, copy=False)

    @property
    def normals(self) -> NDArray[np.float32]:
        return self._array("normals", "<f4").reshape(-1, 3)

    @property
    def saliencies(self) -> NDArray[np.float32]:
        """Stick, plate and ball."""
        return self._array("saliencies", "<f4").reshape(-1, 3)

    @property
    def words(self) -> NDArray[np.int8]:
        return self._array("words", "i1")

    @cached_property
    def regions(self) -> list[graph.Region]:
        """By falling size: the region labelled n is regions[n - 1]."""
        return [graph.region_of(region) for region in self._message.regions]

    @cached_property
    def edges(self) -> list[graph.Edge]:
        return [graph.edge_of(edge) for edge in self._message.edges]

    @cached_property
    def staircases(self) -> list[graph.Staircase]:
        return [graph.Staircase(**protocol.plain(flight)) for flight in self._message.staircases]

    @cached_property
    def components(self) -> list[graph.Component]:
        return [graph.Component(**protocol.plain(component)) for component in self._message.components]

    @cached_property
    def route(self) -> graph.Route | None:
        return graph.route_of(self._message.route) if self._message.HasField("route") else None

    @cached_property
    def blind_patch(self) -> graph.BlindPatch | None:
        known = self._message.HasField("blind_patch")
        return graph.BlindPatch(**protocol.plain(self._message.blind_patch)) if known else None

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The values used."""
        return protocol.plain(self._message.parameters)

    @cached_property
    def tracks(self) -> dict[str, Any]:
        """To pass with the next frame, as navigation["tracking"]["tracks"]."""
        return protocol.plain(self._message.tracks)

    def to_networkx(self) -> "networkx.Graph[int]":
        """Regions as nodes, by id. Nodes and edges have the fields of Region and Edge as attributes."""
        import networkx

        result: networkx.Graph[int] = networkx.Graph()
        result.add_nodes_from((region.id, vars(region)) for region in self.regions)
        result.add_edges_from((edge.a, edge.b, vars(edge)) for edge in self.edges)
        return result
