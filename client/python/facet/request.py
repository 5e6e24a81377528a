"""Builds the messages of one frame."""

from collections.abc import Collection, Iterator
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facet import points, protocol
from facet.options import Output, SegmentationOptions

_CHUNK_BYTES = 1 << 19  # Below 1 << 21, so that a length fits three bytes.
_DATA_TAG = protocol.StreamRequest(data=b"x").SerializeToString()[:1]
_HEADER_KEYS = ("viewpoint", "up", "origin", "stamp_ns", "frame_name", "deadline_ms", "compact_answer")
_OUTPUTS = get_args(Output)


class Options(SegmentationOptions, total=False):
    """The keyword arguments of `segment`. The files in proto/facet/v1 describe each; lengths are in metres."""

    viewpoint: ArrayLike | None
    up: ArrayLike | None
    origin: ArrayLike
    stamp_ns: int
    frame_name: str
    deadline_ms: float
    compact_answer: bool
    outputs: Collection[Output]  # Default: labels.
    given_labels: ArrayLike  # Scored and described in place of Facet's own.


class Request:
    """A frame with its own copy of the points, so that the caller may reuse theirs and it can be sent again."""

    def __init__(self, cloud: Any, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(Options.__annotations__)}")
        xyz = points.positions(cloud)
        self.header = protocol.FrameHeader(points=len(xyz), layout={"scalar": f"FLOAT{8 * xyz.itemsize}"})
        if points.is_message(cloud):
            self.header.stamp_ns = points.stamp_ns(cloud)
            self.header.frame_name = cloud.header.frame_id

        rest: dict[str, Any] = dict(options)
        self.outputs = frozenset(rest.pop("outputs", ["labels"]))
        if not self.outputs.issubset(_OUTPUTS):
            raise ValueError(f"outputs must be a list of any of {', '.join(_OUTPUTS)}, not {options['outputs']!r}")
        self.header.outputs.no_labels = "labels" not in self.outputs
        for name in self.outputs - {"labels"}:
            setattr(self.header.outputs, name, True)
        self.header.given_labels = "given_labels" in rest
        arrays = [xyz, _labels(rest.pop("given_labels"), len(xyz))] if self.header.given_labels else [xyz]
        header = {key: rest.pop(key) for key in _HEADER_KEYS if key in rest}
        protocol.fill(self.header, {**header, "options": rest})
        self._chunks = list(_chunks(arrays))

    def messages(self) -> list[bytes]:
        """Serialised StreamRequests."""
        return [protocol.StreamRequest(header=self.header).SerializeToString(), *self._chunks]


def _labels(given: ArrayLike, count: int) -> NDArray[np.int32]:
    labels = np.ravel(given).astype("<i4")
    if len(labels) != count or not np.array_equal(labels, np.ravel(given)):
        raise ValueError(f"given_labels must be {count} whole numbers, one a point")
    return labels


def _chunks(arrays: list[NDArray[Any]]) -> Iterator[bytes]:
    """Serialises the data field by hand, which copies the points once where protobuf would copy them four times."""
    offset = 0
    for array in arrays:
        flat = array.reshape(-1).view(np.uint8).data
        for start in range(0, len(flat), _CHUNK_BYTES):
            data = flat[start : start + _CHUNK_BYTES]
            length = bytes([len(data) & 127 | 128, len(data) >> 7 & 127 | 128, len(data) >> 14])  # A padded varint.
            yield b"".join([protocol.StreamRequest(offset=offset).SerializeToString(), _DATA_TAG, length, data])
            offset += len(data)
