"""The public data: what manifest.tsv lists, and a folder that holds it."""

import argparse
import csv
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from clouds import Camera, Cloud, Points
from programs import CACHE

MANIFEST = Path(__file__).with_name("manifest.tsv")
# By the format of the source: depth frames whose pixels can be found again.
CAMERAS = {"mosd": Camera(480, 640, (525, 525)), "icl_nuim": Camera(480, 640, (481.2, -480))}


class Unavailable(Exception):
    """A file is missing, or is not the one that the manifest lists."""


@dataclass(frozen=True)
class Entry:
    name: str  # A path without its suffix.
    format: str  # Names a converter.
    sources: list[str]  # Each is OWNER/REPOSITORY/COMMIT/PATH, or debian/PACKAGE/ARCHIVE:PATH.
    checksums: dict[str, str]  # By suffix. Where two are listed with a comma, either will do.
    licence: str
    credit: str


@cache
def entries(manifest: Path = MANIFEST) -> list[Entry]:
    with manifest.open() as table:
        return [
            Entry(
                row["name"],
                row["format"],
                row["sources"].split(),
                dict(item.split("=") for item in row["sha256"].split()),
                row["licence"],
                row["credit"],
            )
            for row in csv.DictReader(table, delimiter="\t")
        ]


def checksum(cloud: Cloud, kind: str) -> str:
    """Of the content, so that neither a header's wording nor gzip's version changes it."""
    if kind == "pcd":
        content = cloud.path.read_bytes().split(b"\nDATA ", 1)[-1]
    elif kind == "poses":
        content = np.rint(np.loadtxt(cloud.path.with_suffix(".poses")) * 1e6).astype("<i8").tobytes()
    else:
        content = cloud.truth(kind).astype("<i4").tobytes()
    return hashlib.sha256(content).hexdigest()


def checked(folder: Path, entry: Entry) -> Cloud:
    cloud = Cloud(folder / f"{entry.name}.pcd", CAMERAS.get(entry.format))
    for kind, expected in entry.checksums.items():
        try:
            found = checksum(cloud, kind)
        except OSError as error:
            raise Unavailable(f"no {entry.name}.{kind} in {folder}: run bench/run fetch, or give --data") from error
        if found not in expected.split(","):
            raise Unavailable(f"{entry.name}.{kind} has the checksum {found}, but the manifest lists {expected}")
    return cloud


class Data:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._clouds: dict[str, Cloud] = {}

    def clouds(self, prefix: str) -> list[Cloud]:
        """Every listed cloud whose name starts so, checked against the manifest."""
        listed = [entry for entry in entries() if entry.name.startswith(prefix) and "pcd" in entry.checksums]
        for entry in listed:
            if entry.name not in self._clouds:
                self._clouds[entry.name] = checked(self.folder, entry)
        return [self._clouds[entry.name] for entry in listed]

    def cloud(self, name: str) -> Cloud:
        (only,) = self.clouds(name)
        return only

    def poses(self, name: str) -> Points:
        """A 3 by 4 matrix for each scan of a drive, from its frame to the first's."""
        (entry,) = (entry for entry in entries() if entry.name == name)
        return np.loadtxt(checked(self.folder, entry).path.with_suffix(".poses")).reshape(-1, 3, 4)


def add_data_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=lambda folder: Data(Path(folder)),
        default=os.environ.get("FACET_TEST_DATA") or str(CACHE / "data"),
        metavar="FOLDER",
        help="the public data (default: FACET_TEST_DATA, or where bench/run fetch puts it)",
    )
