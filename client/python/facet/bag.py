"""Segments one topic of a ROS recording into a new recording."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from facet import ros_messages
from facet.client import Client
from facet.errors import FacetError
from facet.request import Options
from facet.result import Result

_WINDOW = 4
_MOST_HELD_MESSAGES = 1000
_FRAME_FAULTS = ("INVALID_ARGUMENT", "RESOURCE_EXHAUSTED", "DEADLINE_EXCEEDED")


@dataclass
class Counts:
    segmented: int = 0
    failed: int = 0


@dataclass
class _Held:
    """A message that waits for its own result, or for an earlier one's, so that the output stays in order of time."""

    connection: Any
    time_ns: int
    data: bytes
    cloud: Any = None
    future: "Future[Result] | None" = None


class _Output:
    def __init__(self, writer: Any, reader: AnyReader, topic: str) -> None:
        self._writer = writer
        self.store = get_typestore(Stores.ROS2_JAZZY if reader.is2 else Stores.ROS1_NOETIC)
        self._serialize = self.store.serialize_cdr if reader.is2 else self.store.serialize_ros1
        self._clouds = writer.add_connection(f"{topic}/labelled", ros_messages.CLOUD, typestore=self.store)
        self._markers = writer.add_connection(f"{topic}/markers", ros_messages.MARKERS, typestore=self.store)
        self._copies: dict[int, Any] = {}
        added: dict[str, Any] = {}
        for old in reader.connections:
            extras = old.ext._asdict()
            # A folder of several files repeats its connections. An old rosbag2 may hold no definitions.
            key = repr((old.topic, old.msgtype, extras))
            if old.topic in (self._clouds.topic, self._markers.topic):
                continue
            if key not in added and (old.msgdef.data or old.msgtype in reader.typestore.fielddefs):
                if old.msgdef.data and old.digest:
                    extras.update({"msgdef": old.msgdef.data, "rihs01" if reader.is2 else "md5sum": old.digest})
                added[key] = writer.add_connection(old.topic, old.msgtype, typestore=reader.typestore, **extras)
            if key in added:
                self._copies[id(old)] = added[key]
        self.left_out = sorted({old.topic for old in reader.connections if id(old) not in self._copies})

    def copy(self, message: _Held) -> None:
        if connection := self._copies.get(id(message.connection)):
            self._writer.write(connection, message.time_ns, message.data)

    def add(self, message: _Held, result: Result) -> None:
        cloud = ros_messages.labelled_cloud(self.store, message.cloud, result)
        markers = ros_messages.markers(self.store, message.cloud.header, result)
        for connection, built in ((self._clouds, cloud), (self._markers, markers)):
            self._writer.write(connection, message.time_ns, self._serialize(built, connection.msgtype))


@contextmanager
def _atomic_writer(path: Path, ros2: bool) -> Iterator[Any]:
    if path.exists():
        raise ValueError(f"{path} exists already, and is never replaced")
    if ros2 == (path.suffix == ".bag") or path.suffix == ".db3":
        raise ValueError(
            "a ROS 2 recording is written as NAME.mcap or a folder"
            if ros2
            else "a ROS 1 recording is written as NAME.bag"
        )
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: its folder does not exist")
    with tempfile.TemporaryDirectory(prefix=".facet-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        writer = (
            rosbag2.Writer(draft, version=8, storage_plugin=rosbag2.StoragePlugin.MCAP)
            if ros2
            else rosbag1.Writer(draft)
        )
        with writer:
            yield writer
        (next(draft.glob("*.mcap")) if path.suffix == ".mcap" else draft).rename(path)


def _choose_topic(reader: AnyReader, wanted: str | None) -> str:
    topics = sorted({connection.topic for connection in reader.connections if connection.msgtype == ros_messages.CLOUD})
    matches = [topic for topic in topics if wanted is None or topic.lstrip("/") == wanted.lstrip("/")]
    if len(matches) == 1:
        return matches[0]
    if not topics:
        raise ValueError("the recording has no PointCloud2 topic")
    raise ValueError(f"choose a PointCloud2 topic with --topic: {', '.join(topics)}")


def segment_recording(
    client: Client, source: Path, target: Path, topic: str | None, options: Options, warn: Callable[[str], None]
) -> Counts:
    """Copies every message, and adds TOPIC/labelled and TOPIC/markers. A bad cloud is reported and the rest go on."""
    counts = Counts()
    held: deque[_Held] = deque()

    def fail(message: _Held, error: Exception) -> None:
        counts.failed += 1
        warn(f"the cloud recorded at {message.time_ns / 1e9:.3f} s: {error}")

    def write_oldest() -> None:
        message = held.popleft()
        output.copy(message)
        try:
            if message.future:
                output.add(message, message.future.result())
                counts.segmented += 1
        except FacetError as error:
            if error.code not in _FRAME_FAULTS:
                raise
            fail(message, error)

    with AnyReader([source], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
        topic = _choose_topic(reader, topic)
        with _atomic_writer(target, reader.is2) as writer, client.stream(window=_WINDOW) as stream:
            output = _Output(writer, reader, topic)
            if output.left_out:
                warn(f"not copied, being replaced or of an undefined type: {', '.join(output.left_out)}")
            for connection, time_ns, data in reader.messages():
                held.append(message := _Held(connection, time_ns, data))
                if connection.topic == topic:
                    try:
                        message.cloud = reader.deserialize(data, connection.msgtype)
                        message.future = stream.submit(message.cloud, **options)
                    except (ValueError, AnyReaderError) as error:
                        fail(message, error)
                while held and (not held[0].future or held[0].future.done() or len(held) > _MOST_HELD_MESSAGES):
                    write_oldest()
            while held:
                write_oldest()
    return counts
