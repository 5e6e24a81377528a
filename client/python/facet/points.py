"""Turns what users hold into rows of x, y, z."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

# By sensor_msgs/PointField's datatype.
FIELD_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}
_MOST_COLUMNS = 16


class PointCloud2(Protocol):
    """A sensor_msgs/PointCloud2 from rclpy, rospy or a recording reader."""

    header: Any
    fields: Any
    data: Any
    height: int
    width: int
    point_step: int
    row_step: int
    is_bigendian: bool


Cloud = ArrayLike | PointCloud2


def is_message(cloud: object) -> bool:
    return hasattr(cloud, "point_step")


def stamp_ns(message: PointCloud2) -> int:
    stamp = message.header.stamp
    seconds, nanoseconds = (stamp.sec, stamp.nanosec) if hasattr(stamp, "sec") else (stamp.secs, stamp.nsecs)
    return int(seconds) * 10**9 + int(nanoseconds)


def records(message: PointCloud2, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A height-by-width view of the message's points."""
    # Hand-made messages often leave row_step 0.
    row_step = max(message.row_step, message.width * message.point_step) if message.height > 1 else 0
    data = memoryview(bytes(message.data) if isinstance(message.data, list) else message.data)
    needed = (message.height - 1) * row_step + message.width * message.point_step if message.height else 0
    if data.nbytes < needed:
        raise ValueError(f"the PointCloud2 has {data.nbytes} bytes of data, but its size needs {needed}")
    if needed == 0:
        return np.empty((message.height, message.width), dtype)
    return np.ndarray((message.height, message.width), dtype, data, strides=(row_step, message.point_step))


def _xyz_names(names: list[str]) -> list[str]:
    by_lower = {name.lower(): name for name in names}
    if missing := [axis for axis in "xyz" if axis not in by_lower]:
        raise ValueError(f"missing fields: {', '.join(missing)} (the cloud has {', '.join(names) or 'none'})")
    return [by_lower[axis] for axis in "xyz"]


def _structured(message: PointCloud2) -> NDArray[Any]:
    by_name = {field.name: field for field in message.fields}
    fields = [by_name[name] for name in _xyz_names(list(by_name))]
    if any(field.datatype not in FIELD_TYPES for field in fields):
        raise ValueError("x, y or z has an unknown PointField datatype")
    order = ">" if message.is_bigendian else "<"
    formats = [order + FIELD_TYPES[field.datatype] for field in fields]
    offsets = [field.offset for field in fields]
    return records(
        message,
        np.dtype({"names": ["x", "y", "z"], "formats": formats, "offsets": offsets, "itemsize": message.point_step}),
    )


def positions(cloud: Any) -> NDArray[np.floating[Any]]:
    """A contiguous N-by-3 little-endian array: float32 if that holds the cloud's type exactly, else float64."""
    array = _structured(cloud) if is_message(cloud) else np.asarray(cloud)
    if array.dtype.names:
        columns = [array[name] for name in _xyz_names(list(array.dtype.names))]
    elif array.shape == (0,):
        columns = [array] * 3
    elif array.ndim >= 2 and 3 <= array.shape[-1] <= _MOST_COLUMNS:
        columns = [array[..., axis] for axis in range(3)]
    else:
        raise ValueError(f"points must have the shape (N, 3), or more columns after x, y and z, not {array.shape}")
    if any(column.dtype.kind not in "fiu" for column in columns):
        raise ValueError(f"points must be numbers, not {columns[0].dtype}")
    dtype = "<f4" if all(np.can_cast(column.dtype, np.float32) for column in columns) else "<f8"
    if not array.dtype.names and array.shape[-1] == 3:
        return np.ascontiguousarray(array, dtype).reshape(-1, 3)
    packed = np.empty((*columns[0].shape, 3), dtype)
    for axis, column in enumerate(columns):
        packed[..., axis] = column
    return packed.reshape(-1, 3)
