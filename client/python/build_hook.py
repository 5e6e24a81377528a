"""Puts what generate.py derives from the .proto files into the wheel."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileProtos(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between releases.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        source = Path(self.root, "client/python")
        generate = runpy.run_path(str(source / "generate.py"))["generate"]
        generate(source / "facet" if version == "editable" else Path(self.scratch.name))
        for output in Path(self.scratch.name).iterdir():
            build_data["force_include"][str(output)] = f"facet/{output.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
