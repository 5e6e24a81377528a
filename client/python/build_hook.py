"""Compiles the .proto files into the wheel, as descriptors: unlike generated code, they suit every protobuf release."""

import tempfile
from pathlib import Path
from typing import Any

from grpc_tools import protoc
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileProtos(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between releases.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        output = Path(self.scratch.name, "protocol.binpb")
        if version == "editable":
            output = Path(self.root, "client/python/facet", output.name)
        else:
            build_data["force_include"][str(output)] = f"facet/{output.name}"
        flags = [f"-I{Path(self.root, 'proto')}", "--include_imports", f"--descriptor_set_out={output}"]
        if protoc.main(["protoc", *flags, "facet/v1/service.proto"]) != 0:
            raise RuntimeError("protoc failed")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
