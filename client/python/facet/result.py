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


class Result(graph.ResultFields):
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

    def to_networkx(self) -> "networkx.Graph[int]":
        """Regions as nodes, by id. Nodes and edges have the fields of Region and Edge as attributes."""
        import networkx

        result: networkx.Graph[int] = networkx.Graph()
        result.add_nodes_from((region.id, vars(region)) for region in self.regions)
        result.add_edges_from((edge.a, edge.b, vars(edge)) for edge in self.edges)
        return result
