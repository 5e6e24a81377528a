"""Scenes with known answers, and file readers and writers that share no code with Facet's."""

import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FACET_BUILD", ROOT / "build")).resolve()
FACE_SIZES = (3600, 2400, 1800)


def corner(seed=0):
    """A floor at z = -1, walls at x = 2 and y = 2, in that order, then one far stray and two invalid points."""
    random = np.random.default_rng(seed)

    def grid(*axes):
        return np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, 3)

    across = 2 - 0.05 * (np.arange(60) + 0.5)
    rising = -1 + 0.05 * (np.arange(40) + 0.5)
    faces = np.concatenate([grid(across, across, [-1]), grid([2], across, rising), grid(across, [2], rising[:30])])
    faces += random.normal(0, 0.002, faces.shape)
    return np.concatenate([faces, [[-6, -5, 4], [np.nan] * 3, [0, 0, 0]]]).astype(np.float32)


def assert_corner_labels(labels):
    assert len(labels) == sum(FACE_SIZES) + 3
    assert np.mean(labels[:-3] == np.repeat([1, 2, 3], FACE_SIZES)) > 0.97
    assert list(labels[-3:]) == [-1, -2, -2]


def write_pcd(path, points, viewpoint="0 0 0"):
    header = f"VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {len(points)}\nHEIGHT 1\n"
    header += f"VIEWPOINT {viewpoint} 1 0 0 0\nPOINTS {len(points)}\nDATA binary\n"
    Path(path).write_bytes(header.encode() + np.asarray(points, "<f4").tobytes())


def read_pcd(path):
    """A PCD file as a height-by-width structured array."""
    head, encoding, body = re.split(rb"DATA (\w+)\n", Path(path).read_bytes(), maxsplit=1)
    header = {words[0]: words[1:] for words in map(str.split, head.decode().splitlines())}
    fields = zip(header["FIELDS"], header["TYPE"], header["SIZE"], map(int, header["COUNT"]), strict=True)
    dtype = [(name, f"<{kind.lower()}{size}", (count,) if count > 1 else ()) for name, kind, size, count in fields]
    points = np.loadtxt(body.splitlines(), dtype) if encoding == b"ascii" else np.frombuffer(body, dtype)
    return points.reshape(int(header["HEIGHT"][0]), int(header["WIDTH"][0]))


def read_json(path):
    return json.loads(Path(path).read_text())


def run(*command, code=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def write_recording(path, clouds, topic="/points"):
    """A ROS 1 bag, an MCAP file or a rosbag2 folder, by its name, with a /chatter message after each cloud."""
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    path = Path(path)
    ros1, single = path.suffix == ".bag", path.suffix == ".mcap"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        plugin = rosbag2.StoragePlugin.MCAP if single else rosbag2.StoragePlugin.SQLITE3
        with rosbag1.Writer(draft) if ros1 else rosbag2.Writer(draft, version=8, storage_plugin=plugin) as writer:
            points = writer.add_connection(topic, "sensor_msgs/msg/PointCloud2", typestore=store)
            chatter = writer.add_connection("/chatter", "std_msgs/msg/String", typestore=store)
            for i, cloud in enumerate(clouds):
                text = store.types[chatter.msgtype](f"after {i}")
                writer.write(points, 10**9 * (i + 1), serialize(cloud_message(store, cloud, i), points.msgtype))
                writer.write(chatter, 10**9 * (i + 1) + 1, serialize(text, chatter.msgtype))
        (next(draft.glob("*.mcap")) if single else draft).rename(path)


def cloud_message(store, points, seconds):
    """A PointCloud2 with an intensity before x, y and z, and an odd point size. None gives one without z."""
    types = store.types
    xyz = np.zeros((1, 3)) if points is None else points
    records = np.zeros(len(xyz), [("intensity", "u1"), ("xyz", "<f4", 3)])
    records["intensity"], records["xyz"] = np.arange(len(xyz)) % 251, xyz
    layout = [("intensity", 0, 2), ("x", 1, 7), ("y", 5, 7), ("z", 9, 7)][: 3 if points is None else 4]
    fields = [types["sensor_msgs/msg/PointField"](*field, 1) for field in layout]
    sequence = [0] if "seq" in types["std_msgs/msg/Header"].__annotations__ else []
    header = types["std_msgs/msg/Header"](*sequence, types["builtin_interfaces/msg/Time"](seconds, 25), "lidar")
    return types["sensor_msgs/msg/PointCloud2"](
        header, 1, len(xyz), fields, False, 13, records.nbytes, records.view(np.uint8), False
    )


class Server:
    """A facet-server on loopback, on a free port unless one is given."""

    def __init__(self, *flags, port=0):
        self._log = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
        self.process = subprocess.Popen(["facet-server", f"--listen=127.0.0.1:{port}", *flags], stderr=self._log)
        for _ in range(6000):
            log = Path(self._log.name).read_text()
            if ready := [line for line in log.splitlines(keepends=True) if '"ready"' in line and line.endswith("\n")]:
                self.port = json.loads(ready[0])["port"]
                self.address = f"127.0.0.1:{self.port}"
                return
            if self.process.poll() is not None:
                break
            time.sleep(0.01)
        self.__exit__()
        raise RuntimeError(f"the server did not start: {log}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._log.close()
