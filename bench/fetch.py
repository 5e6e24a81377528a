"""Downloads the public data of manifest.tsv, converts it, and keeps what matches its checksums.

Most of it is for non-commercial use only. Each licence is printed.
"""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlretrieve

import numpy as np
from clouds import write_pcd
from converters import CONVERTERS, Converted
from data import MANIFEST, Entry, Unavailable, checked, entries
from programs import CACHE, run

GITHUB = "https://raw.githubusercontent.com"


def download(source: str, mirror: str, folder: Path) -> Path:
    """The file keeps its name, in a folder of its own."""
    folder.mkdir()
    path = folder / Path(source).name
    if not source.startswith("debian/"):
        urlretrieve(f"{mirror}/{source}", path)
        return path
    _, package, inside = source.split("/", 2)
    archive, member = inside.split(":")
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
    run("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder / package)
    with tarfile.open(folder / package / archive) as tar:
        content = tar.extractfile(member)
        path.write_bytes(content.read() if content else b"")
    return path


def write(converted: Converted, entry: Entry, folder: Path) -> list[Path]:
    paths = [folder / f"{entry.name}.{kind}" for kind in entry.checksums]
    for kind, path in zip(entry.checksums, paths, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        content = converted[kind]
        if isinstance(content, Path):
            shutil.copy(content, path)
        elif kind == "pcd":
            write_pcd(path, content.reshape(-1, 3), rows=len(content) if content.ndim == 3 else 1)
        else:
            np.savetxt(path, content, fmt="%.9f" if kind == "poses" else "%d")
    return paths


def fetch(entry: Entry, mirror: str, into: Path) -> None:
    """Nothing reaches `into` unless all of the entry matches."""
    with tempfile.TemporaryDirectory() as name:
        scratch, staged = Path(name), Path(name) / "staged"
        files = [download(source, mirror, scratch / str(i)) for i, source in enumerate(entry.sources)]
        paths = write(CONVERTERS[entry.format](*files), entry, staged)
        checked(staged, entry)
        (into / entry.name).parent.mkdir(parents=True, exist_ok=True)
        for path in paths:
            shutil.move(path, into / path.relative_to(staged))


def is_in(folder: Path, entry: Entry) -> bool:
    try:
        checked(folder, entry)
    except Unavailable:
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="how the names to fetch start (default: all)")
    parser.add_argument("--into", type=Path, default=CACHE / "data", metavar="FOLDER")
    parser.add_argument("--mirror", default=GITHUB, metavar="URL", help="serves OWNER/REPOSITORY/COMMIT/PATH")
    parser.add_argument("--manifest", type=Path, default=MANIFEST)
    args = parser.parse_args()
    chosen = [entry for entry in entries(args.manifest) if entry.name.startswith(tuple(args.names or [""]))]
    if not chosen:
        parser.error(f"{args.manifest} has no such name")
    failed = 0
    for entry in chosen:
        try:
            if not is_in(args.into, entry):
                fetch(entry, args.mirror, args.into)
            print(f"{entry.name}: {entry.credit}. Licence: {entry.licence}", flush=True)
        except (Unavailable, OSError, HTTPException, subprocess.SubprocessError, ValueError, LookupError) as error:
            print(f"{entry.name} failed: {error!r}", file=sys.stderr)
            failed += 1
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
