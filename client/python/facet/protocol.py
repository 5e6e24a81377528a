"""The messages of proto/facet/v1, built from the descriptors in the wheel."""

from importlib import resources
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from numpy.typing import NDArray

_pool = descriptor_pool.DescriptorPool()
_descriptors = resources.files("facet").joinpath("protocol.binpb").read_bytes()
for _file in descriptor_pb2.FileDescriptorSet.FromString(_descriptors).file:
    _pool.AddSerializedFile(_file.SerializeToString())


def message_class(name: str) -> Any:
    return message_factory.GetMessageClass(_pool.FindMessageTypeByName(f"facet.v1.{name}"))


FrameHeader = message_class("FrameHeader")
StreamRequest = message_class("StreamRequest")
StreamResponse = message_class("StreamResponse")
ResultMessage = message_class("Result")
ServerStatus = message_class("ServerStatus")


def enum_name(message: Any, field: str) -> str:
    """The number itself if it is one that a newer server has added."""
    number = getattr(message, field)
    known = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number.get(number)
    return str(known.name if known else number)


def array(numbers: Any, *row_shape: int) -> NDArray[np.float64]:
    return np.array(list(numbers), np.float64).reshape(-1, *row_shape)


def plain(message: Any) -> dict[str, Any]:
    """Every field under its own name, as dicts, lists, numbers and enum names. An unset optional field is None."""
    values = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.has_presence and not message.HasField(field.name):
            value = None
        elif field.enum_type:
            value = enum_name(message, field.name)
        elif field.message_type and field.message_type.GetOptions().map_entry:
            value = dict(value)
        elif field.message_type:
            value = plain(value) if field.has_presence else [plain(item) for item in value]
        elif not isinstance(value, (int, float, str)):
            value = list(value)
        values[field.name] = value
    return values


def fill(message: Any, values: dict[str, Any]) -> None:
    """The inverse of `plain`, which also takes tuples and NumPy values."""
    try:
        json_format.ParseDict(_as_json(values), message)
    except json_format.ParseError as error:
        raise ValueError(str(error)) from None


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_as_json(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
