"""Builds and runs the C++ drivers. Those of planes.cc take: voxel size, neighbours, angle in degrees, limit."""

import json
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from clouds import Cloud, Labels, read_labels
from programs import BIN, run


@cache
def built(name: str) -> Path:
    folder = BIN.parent / "peers"
    run("cmake", "-S", Path(__file__).parent, "-B", folder, "-G", "Ninja")
    run("cmake", "--build", folder, "--target", name)
    return folder / name


def drive(command: Sequence[object], settings: Sequence[float]) -> tuple[Labels, float]:
    with tempfile.NamedTemporaryFile() as labels:
        printed = run(*command, labels.name, *settings)
        return read_labels(Path(labels.name)), json.loads(printed.splitlines()[-1])["ms"]


def label(cloud: Cloud, method: str, settings: Sequence[float]) -> tuple[Labels, float]:
    return drive([built("planes"), method, cloud.path], settings)
