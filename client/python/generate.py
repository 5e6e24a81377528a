"""Derives three files of the package from the .proto files. Run it to have them in the checkout, for an editor or mypy.

protocol.binpb  The descriptors. Unlike protoc's Python code, they suit every protobuf release.
options.py      The typed keywords of `segment`.
graph.py        A dataclass for each message of a result, and the attributes of Result.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import FieldDescriptor
from grpc_tools import protoc

PROTOS = Path(__file__).resolve().parents[2] / "proto"
SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: "bool",
    FieldDescriptor.CPPTYPE_DOUBLE: "float",
    FieldDescriptor.CPPTYPE_FLOAT: "float",
    FieldDescriptor.CPPTYPE_STRING: "str",
}
ARRAY = "NDArray[np.float64]"
DICTS = ("Parameters", "Tracks")  # Callers pass their parts back as options.
OPTIONS_MODULE = '''"""Generated from options.proto."""

from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

Output = Literal{outputs}


class SegmentationOptions(TypedDict, total=False):
{keywords}'''
GRAPH_MODULE = '''"""The parts of a result as plain objects. Generated from result.proto and navigation.proto."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facet import protocol

__all__ = {names}
{classes}

class ResultFields:
    _message: Any
{attributes}'''


@dataclass
class Field:
    descriptor: Any
    repeated: bool
    comment: str

    @property
    def name(self) -> str:
        return str(self.descriptor.name)

    def docstring(self, indent: str) -> str:
        return textwrap.indent(textwrap.fill(f'"""{self.comment} """', 110), indent) + "\n" if self.comment else ""


def read_messages(descriptors: Path) -> dict[str, list[Field]]:
    """The fields of each top-level message."""
    pool = descriptor_pool.DescriptorPool()
    messages = {}
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes()).file:
        pool.AddSerializedFile(file.SerializeToString())
        comments = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}
        for m, message in enumerate(file.message_type):
            path = (file.MESSAGE_TYPE_FIELD_NUMBER, m, message.FIELD_FIELD_NUMBER)
            messages[message.name] = [
                Field(
                    pool.FindFieldByName(f"{file.package}.{message.name}.{field.name}"),
                    field.label == field.LABEL_REPEATED,
                    " ".join(comments[(*path, f)].split()),
                )
                for f, field in enumerate(message.field)
            ]
    return messages


def keyword_type(field: Field) -> str:
    if field.descriptor.message_type:
        return "dict[str, Any]"
    if field.repeated:
        return "ArrayLike"
    if field.descriptor.enum_type:
        return f"Literal{[value.name for value in field.descriptor.enum_type.values]}"
    fixed_default = re.search(r"[Dd]efault: (true|false|-?[\d.]+)\.$", field.comment)
    return SCALARS.get(field.descriptor.cpp_type, "int") + ("" if fixed_default else " | None")


def options_module(messages: dict[str, list[Field]]) -> str:
    return OPTIONS_MODULE.format(
        outputs=[field.name.removeprefix("no_") for field in messages["Outputs"]],
        keywords="".join(f"    {f.name}: {keyword_type(f)}\n{f.docstring('    ')}" for f in messages["Options"]),
    )


def item(field: Field, value: str) -> tuple[str, str]:
    """The type of one value of a field, and the expression that converts it."""
    held = field.descriptor.message_type
    if not held:
        return SCALARS.get(field.descriptor.cpp_type, "int"), value
    if held.name == "Ring":
        return ARRAY, f"protocol.array({value}.xyz, 3)"
    return held.name, f"_read_{held.name}({value})"


def attribute(field: Field) -> tuple[str, str]:
    """The type of a result's field, and the expression that reads it from `message`."""
    value, held = f"message.{field.name}", field.descriptor.message_type
    if held and held.name in DICTS:
        return "dict[str, Any]", f"protocol.plain({value})"
    if held and held.GetOptions().map_entry:
        return f"dict[str, {SCALARS.get(held.fields[1].cpp_type, 'int')}]", f"dict({value})"
    if field.descriptor.full_name == "facet.v1.Edge.boundary":
        return ARRAY, f"protocol.array({value}, 2, 3)"
    if field.repeated and field.comment.startswith("x, y, z"):
        return ARRAY, f"protocol.array({value}, 3)"
    if field.repeated:
        kind, read = item(field, "each")
        return f"list[{kind}]", f"[{read} for each in {value}]" if held else f"list({value})"
    kind, read = item(field, value)
    if field.descriptor.enum_type:
        kind, read = "str", f"protocol.enum_name(message, {field.name!r})"
    if field.comment.startswith("If ") if held else field.descriptor.has_presence:
        return f"{kind} | None", f"{read} if message.HasField({field.name!r}) else None"
    return kind, read


def dataclass_code(name: str, fields: list[Field]) -> str:
    members, arguments = "", ""
    for field in fields:
        kind, read = attribute(field)
        # Arrays have no plain ==, and outlines and boundaries would swamp a printed region or edge.
        bulky = field.name in ("outline", "boundary")
        extra = f" = field(repr={not bulky}, compare=False)" if bulky or (kind == ARRAY and name != "Polygon") else ""
        members += f"    {field.name}: {kind}{extra}\n{field.docstring('    ')}"
        arguments += f"        {read},\n"
    reader = f"def _read_{name}(message: Any) -> {name}:\n    return {name}(\n{arguments}    )\n"
    return f"\n\n@dataclass(frozen=True)\nclass {name}:\n{members}\n\n{reader}"


def graph_module(messages: dict[str, list[Field]]) -> str:
    names = ["Result"]
    for name in names:  # The list grows as messages are found.
        held = (field.descriptor.message_type for field in messages[name])
        found = {kind.name for kind in held if kind and not kind.containing_type}
        names += sorted(found - {*names, *DICTS})
    attributes = ""
    for field in messages["Result"]:
        kind, read = attribute(field)
        attributes += f"\n    @cached_property\n    def {field.name}(self) -> {kind}:\n{field.docstring(8 * ' ')}"
        attributes += f"        message = self._message\n        value: {kind} = {read}\n        return value\n"
    classes = "".join(dataclass_code(name, messages[name]) for name in names[1:])
    return GRAPH_MODULE.format(names=names[1:], classes=classes, attributes=attributes)


def compile_protos(output: Path, *flags: str) -> None:
    if protoc.main(["protoc", f"-I{PROTOS}", "--include_imports", f"-o{output}", *flags, "facet/v1/service.proto"]):
        raise RuntimeError("protoc failed")


def generate(folder: Path) -> None:
    descriptors = folder / "protocol.binpb"
    compile_protos(descriptors, "--include_source_info")
    messages = read_messages(descriptors)
    compile_protos(descriptors)  # The package needs no comments, and imports sooner without.
    (folder / "options.py").write_text(options_module(messages), encoding="utf-8")
    (folder / "graph.py").write_text(graph_module(messages), encoding="utf-8")


if __name__ == "__main__":
    generate(Path(__file__).parent / "facet")
