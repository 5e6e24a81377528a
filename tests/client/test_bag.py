"""facet-bag, on recordings of each kind."""

import os
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from support import assert_corner_labels, corner, run, write_recording


def read_recording(path):
    topics, times = defaultdict(list), []
    with AnyReader([Path(path)]) as reader:
        for connection, time, data in reader.messages():
            topics[connection.topic].append(reader.deserialize(data, connection.msgtype))
            times.append(time)
    assert times == sorted(times)
    return topics


def column(cloud, name, dtype):
    (field,) = (field for field in cloud.fields if field.name == name)
    return np.ndarray(cloud.height * cloud.width, dtype, cloud.data, field.offset, (cloud.point_step,))


@pytest.mark.parametrize(("source", "target"), [("in.mcap", "out.mcap"), ("in", "out"), ("in.bag", "out.bag")])
def test_adds_labelled_clouds_and_markers_past_a_bad_cloud(server, source, target):
    write_recording(source, [corner(0), None, corner(2)])
    done = run("facet-bag", source, target, "--server", server.address, "--set", "refine=on", code=1)
    assert "2 of 3 clouds" in done.stdout and "2.000 s: missing fields: z" in done.stderr
    assert sorted(os.listdir()) == [source, target]

    topics = read_recording(target)
    assert [message.data for message in topics["/chatter"]] == ["after 0", "after 1", "after 2"]
    assert len(topics["/points"]) == 3
    for seed, cloud, markers in zip((0, 2), topics["/points/labelled"], topics["/points/markers"], strict=True):
        assert (cloud.header.stamp.sec, cloud.header.stamp.nanosec, cloud.header.frame_id) == (seed, 25, "lidar")
        assert_corner_labels(column(cloud, "label", "<i4"))
        np.testing.assert_array_equal(column(cloud, "z", "<f4"), corner(seed)[:, 2])
        np.testing.assert_array_equal(column(cloud, "intensity", "u1"), np.arange(7803) % 251)
        lines = {marker.ns: marker.points for marker in markers.markers}
        assert len(lines["graph"]) == 6 and len(lines["level"]) >= 8
        assert [point.z for point in lines["level"]] == pytest.approx([-1] * len(lines["level"]), abs=0.01)


def test_refusals_leave_nothing_behind():
    write_recording("in.mcap", [corner()])
    Path("cut.mcap").write_bytes(Path("in.mcap").read_bytes()[:9000])
    assert "never replaced" in run("facet-bag", "in.mcap", "in.mcap", code=1).stderr
    assert "--topic: /points" in run("facet-bag", "in.mcap", "out.mcap", "--topic", "/chatter", code=1).stderr
    assert "cut.mcap" in run("facet-bag", "cut.mcap", "out.mcap", code=1).stderr
    assert "scael" in run("facet-bag", "in.mcap", "out.mcap", "--set", "scael=1", code=2).stderr
    assert sorted(os.listdir()) == ["cut.mcap", "in.mcap"]


def test_a_real_lidar_message(data):
    run("facet-bag", data / "formats/ros2_rewrapped.mcap", "out.mcap")
    labels = column(read_recording("out.mcap")["/points/labelled"][0], "label", "<i4")
    assert (len(labels), np.sum(labels == -2)) == (64000, 4578)
    assert np.mean(labels > 0) > 0.5
