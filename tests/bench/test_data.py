"""The manifest, and fetching from a loopback server that holds made-up files in the sources' formats."""

import gzip
import hashlib
import inspect
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from box_faces import box_faces
from clouds import read_labels, read_pcd, write_pcd
from converters import CONVERTERS
from data import Unavailable, checked, entries
from programs import ROOT

POINTS = np.array([[1, 2, 3], [4, 5, 6], [7, 8, 10]], "<f4")


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def fetch(tmp_path):
    """Runs the fetcher on a manifest of one KITTI scan, `set/scan`."""
    served = tmp_path / "served/owner/repository/commit"
    served.mkdir(parents=True)
    np.c_[POINTS, POINTS[:, 0]].tofile(served / "scan.bin")
    np.array([40, 10 + (77 << 16), 70], "<u4").tofile(served / "scan.label")
    truths = {"classes": [1, 4, 3], "objects": [0, 1, 0]}
    sums = [f"pcd={digest(b'binary' + bytes([10]) + POINTS.tobytes())}"]
    sums += [f"{kind}={digest(np.array(truth, '<i4').tobytes())}" for kind, truth in truths.items()]
    sources = "owner/repository/commit/scan.bin owner/repository/commit/scan.label"
    (tmp_path / "manifest.tsv").write_text(
        "name\tformat\tsources\tsha256\tlicence\tcredit\n"
        f"set/scan\tsemantic_kitti\t{sources}\t{' '.join(sums)}\tCC BY\tSomeone\n"
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, ROOT / "bench/fetch.py", "--mirror", f"http://127.0.0.1:{server.server_port}"]
        command += ["--manifest", tmp_path / "manifest.tsv", "--into", tmp_path / "data"]
        yield lambda: subprocess.run(command, capture_output=True, text=True, env={"no_proxy": "127.0.0.1"})
        server.shutdown()


def test_a_scan_is_fetched_converted_and_credited_and_not_fetched_twice(fetch, tmp_path):
    assert fetch().stdout == "set/scan: Someone. Licence: CC BY\n"
    assert (read_pcd(tmp_path / "data/set/scan.pcd") == POINTS).all()
    assert read_labels(tmp_path / "data/set/scan.classes").tolist() == [1, 4, 3]
    next(tmp_path.rglob("scan.bin")).unlink()
    assert fetch().returncode == 0


@pytest.mark.parametrize(("content", "complaint"), [(bytes(12), "checksum"), (None, "404")])
def test_nothing_is_kept_of_a_changed_or_missing_source(fetch, tmp_path, content, complaint):
    labels = next(tmp_path.rglob("scan.label"))
    labels.write_bytes(content) if content else labels.unlink()
    done = fetch()
    assert done.returncode == 1
    assert complaint in done.stderr
    assert not (tmp_path / "data").exists()


def test_a_users_folder_may_gzip_its_truth_but_not_change_a_point(fetch, tmp_path):
    fetch()
    (entry,), classes = entries(tmp_path / "manifest.tsv"), tmp_path / "data/set/scan.classes"
    classes.with_suffix(".classes.gz").write_bytes(gzip.compress(classes.read_bytes()))
    classes.unlink()
    cloud = checked(tmp_path / "data", entry)
    assert cloud.truth("classes").tolist() == [1, 4, 3]
    write_pcd(cloud.path, POINTS[::-1])
    with pytest.raises(Unavailable, match="checksum"):
        checked(tmp_path / "data", entry)


def test_every_entry_has_a_converter_for_its_sources_a_licence_and_a_credit():
    assert len({entry.name for entry in entries()}) == len(entries()) > 0
    for entry in entries():
        inspect.signature(CONVERTERS[entry.format]).bind(*entry.sources)
        assert entry.licence and entry.credit and entry.checksums, entry.name


@pytest.mark.parametrize(
    ("name", "files", "points", "truth"),
    [
        ("roofn3d", ["1 2 3\n4 5 6\n", "5\n2\n"], [[1, 2, 3], [4, 5, 6]], [0, 2]),
        ("tallinn", ["536000.25 6582000 50 0.0\n536002.25 6582004 52 3.0"], [[-0.75, -2, -1], [1.25, 2, 1]], [1, 4]),
        ("polyfit", ["ply\nend_header\n1 2 3 0 0 1 -1\n3 4 5 0 0 1 6\n"], [[-1, -1, -1], [1, 1, 1]], [0, 7]),
        ("open3d_kitti", [POINTS, np.array([[9], [15], [0]])], POINTS.tolist(), [1, 3, 0]),
        ("nuscenes_image", [np.array([[[1, 2, 3, 0, 4, 7], [0, 0, 0, 0, 0, 10]]])], [[1, 2, 3]], [4]),
        ("rellis", [np.float32([0, 0, 0, 0, 1, 2, 3, 9]).tobytes(), np.uint32([0, 19]).tobytes()], [[1, 2, 3]], [3]),
    ],
)
def test_a_sources_files_become_points_and_truth(tmp_path, name, files, points, truth):
    paths = [tmp_path / f"{i}.npy" for i in range(len(files))]
    for path, content in zip(paths, files, strict=True):
        if isinstance(content, np.ndarray):
            np.save(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    assert [array.tolist() for array in CONVERTERS[name](*paths).values()] == [points, truth]


def test_kitti_poses_come_out_in_the_lidars_frame(tmp_path):
    """The camera moves 2 m along its z, which is the LiDAR's x."""
    (tmp_path / "poses").write_text("1 0 0 5 0 1 0 0 0 0 1 0\n1 0 0 5 0 1 0 0 0 0 1 2\n")
    (tmp_path / "calib").write_text("P0: 1 0 0 0 0 1 0 0 0 0 1 0\nTr: 0 -1 0 0.1 0 0 -1 0.2 1 0 0 0.3\n")
    poses = CONVERTERS["kitti_poses"](tmp_path / "poses", tmp_path / "calib")["poses"]
    assert poses.reshape(2, 3, 4) == pytest.approx(np.array([np.eye(3, 4), np.c_[np.eye(3), [2, 0, 0]]]))


def test_a_box_is_split_into_its_faces():
    random = np.random.default_rng(1)
    faces = np.repeat([0, 1, 2], [3000, 2000, 1000])
    box = random.uniform(0, 0.2, (6000, 3)) * (1 - np.eye(3)[faces]) + random.normal(0, 0.0005, (6000, 3))
    truth = box_faces(np.vstack([box, np.ones((10, 3))]), np.repeat([20, 0], [6000, 10]))
    assert np.mean(truth[:6000] == faces + 2) > 0.98
    assert (truth[6000:] == 1).all()
