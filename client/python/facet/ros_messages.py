"""Results as ROS messages, built with a rosbags type store."""

from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys.store import Typestore

from facet import points
from facet.result import Result

CLOUD = "sensor_msgs/msg/PointCloud2"
MARKERS = "visualization_msgs/msg/MarkerArray"

_INT32 = 5
_LINE_LIST = 5
_ADD, _DELETE = 0, 2
_KIND_COLOURS = {
    "level": (0.35, 0.72, 0.47),
    "ramp": (0.91, 0.82, 0.31),
    "stairs": (0.95, 0.56, 0.24),
    "wall": (0.44, 0.62, 0.86),
    "ceiling": (0.65, 0.52, 0.84),
    "clutter": (0.49, 0.55, 0.25),
    "other": (0.79, 0.73, 0.65),
}


def build(store: Typestore, name: str, /, **values: Any) -> Any:
    """A message with zeros in the fields not given, since those differ between ROS releases."""
    for field, (node, detail) in store.fielddefs[name][1]:
        if field not in values:
            values[field] = _zero(store, node, detail)
    return store.types[name](**values)


def _zero(store: Typestore, node: Nodetype, detail: Any) -> Any:
    if node == Nodetype.NAME:
        return build(store, detail)
    if node == Nodetype.BASE:
        return "" if detail[0] == "string" else 0
    element_node, element = detail[0]
    return np.empty(0, element[0]) if element_node == Nodetype.BASE else []


def labelled_cloud(store: Typestore, cloud: Any, result: Result) -> Any:
    """The cloud with an int32 `label` after each point's own bytes."""
    own = np.dtype(f"V{cloud.point_step}")
    offset = -(-cloud.point_step // 4) * 4
    label = ">i4" if cloud.is_bigendian else "<i4"
    data = np.zeros(result.points.total, {"names": ["own", "label"], "formats": [own, label], "offsets": [0, offset]})
    data["own"] = points.records(cloud, own).reshape(-1)
    data["label"] = result.labels
    fields = [
        build(
            store,
            "sensor_msgs/msg/PointField",
            name="input_label" if field.name == "label" else field.name,
            offset=field.offset,
            datatype=field.datatype,
            count=field.count,
        )
        for field in cloud.fields
    ]
    fields.append(build(store, "sensor_msgs/msg/PointField", name="label", offset=offset, datatype=_INT32, count=1))
    kept = {name: getattr(cloud, name) for name in ("header", "height", "width", "is_bigendian", "is_dense")}
    return build(
        store,
        CLOUD,
        **kept,
        fields=fields,
        point_step=data.itemsize,
        row_step=data.itemsize * cloud.width,
        data=data.view(np.uint8),
    )


def markers(store: Typestore, header: Any, result: Result) -> Any:
    """One line list for the outlines of each kind and one for the graph. Each replaces the last frame's."""
    ends: dict[str, list[Any]] = {kind: [] for kind in _KIND_COLOURS}
    for region in result.regions:
        kind = region.kind if region.kind in ends else "other"  # A newer server may know more kinds.
        for ring in (ring for polygon in region.outline for ring in (polygon.outer, *polygon.holes)):
            ends[kind] += np.roll(ring.repeat(2, axis=0), -1, axis=0).tolist()
    ends["graph"] = [result.regions[end - 1].centroid for edge in result.edges for end in (edge.a, edge.b)]

    point: Any = store.types["geometry_msgs/msg/Point"]
    lists = []
    for name, line_ends in ends.items():
        marker = build(store, "visualization_msgs/msg/Marker", header=header, ns=name, type=_LINE_LIST)
        marker.action = _ADD if line_ends else _DELETE
        marker.points = [point(*end) for end in line_ends]
        marker.pose.orientation.w = 1
        marker.scale.x = 0.02
        marker.color.r, marker.color.g, marker.color.b, marker.color.a = (*_KIND_COLOURS.get(name, (1, 1, 1)), 1)
        lists.append(marker)
    return build(store, MARKERS, markers=lists)
