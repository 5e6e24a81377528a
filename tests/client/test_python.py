"""The Python client, through a real server."""

import dataclasses
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import grpc
import numpy as np
import pytest
from rosbags.typesys import Stores, get_typestore
from support import ROOT, Server, assert_corner_labels, cloud_message, corner, read_json, run

import facet
from facet import protocol


@pytest.fixture(scope="module")
def client(server):
    with facet.Client(server.address) as connected:
        yield connected


def test_agrees_with_the_cli(client, scan):
    result = client.segment(corner(), outputs=["labels", "normals", "saliencies", "words"], seed=np.int64(3))
    run("facet", "segment", scan, "--seed", 3, "--labels", "l.txt", "--json", "r.json", "--normals", "n.txt")
    assert_corner_labels(result.labels)
    np.testing.assert_array_equal(result.labels, np.loadtxt("l.txt"))
    np.testing.assert_array_equal(result.normals, np.loadtxt("n.txt", np.float32))
    assert (result.saliencies.shape, result.words.shape) == ((7803, 3), (7803,))
    expected = read_json("r.json")
    assert result.score.nic == expected["score"]["nic"] and result.parameters["seed"] == 3
    assert [(r.kind, r.normal) for r in result.regions] == [(r["kind"], r["normal"]) for r in expected["regions"]]
    assert result.regions[0].outline[0].outer[:, 2] == pytest.approx(-1, abs=0.01)

    graph = result.to_networkx()
    assert sorted(graph.edges) == [(1, 2), (1, 3), (2, 3)]
    assert graph.nodes[1]["kind"] == "level" and graph.edges[1, 2]["angle"] == pytest.approx(90, abs=1)


def test_the_types_mirror_the_protocol(client):
    def fields(name):
        return set(protocol.message_class(name).DESCRIPTOR.fields_by_name)

    for mirror in filter(dataclasses.is_dataclass, vars(facet).values()):
        assert {field.name for field in dataclasses.fields(mirror)} == fields(mirror.__name__)
    assert fields("Options") <= facet.Options.__annotations__.keys()
    assert fields("Result") <= set(dir(client.segment([])))


def test_a_type_checker_knows_the_keywords_and_the_results():
    lines = [
        "import facet",
        "result = facet.Client().segment([[0.0, 0, 0]], scale=None, unit='cm', refine=False, outputs=['words'])",
        "region: facet.Region = result.regions[0]",
        "area: float = region.area + result.score.nic + result.timings_ms['total']",
        "facet.Client().segment([[0.0, 0, 0]], unit='km')  # wrong",
        "facet.Client().segment([[0.0, 0, 0]], scael=1)  # wrong",
        "facet.Client().segment([[0.0, 0, 0]], words=0.5)  # wrong",
        "kind: int = region.kind  # wrong",
        "result.route.found  # wrong",
    ]
    Path("user.py").write_text("\n".join(lines))
    report = run(sys.executable, "-m", "mypy", "--strict", "user.py", code=1).stdout
    refused = {int(number) for number in re.findall(r"^user.py:(\d+): error", report, re.MULTILINE)}
    assert refused == {number for number, line in enumerate(lines, 1) if line.endswith("wrong")}, report


def test_any_array_layout_gives_the_same_labels(client):
    points = corner()
    expected = client.segment(points).labels
    wide = np.column_stack([points, np.ones(len(points), np.float32)])
    named = np.rec.fromarrays([points[:, 2], points[:, 0], points[:, 1]], names="Z,X,Y")
    for cloud in (wide, named, np.asfortranarray(points), points.astype(">f4"), points.reshape(3, -1, 3)):
        np.testing.assert_array_equal(client.segment(cloud).labels, expected)
    np.testing.assert_array_equal(client.segment(points, compact_answer=True).labels, expected)
    assert_corner_labels(client.segment(points.tolist()).labels)
    survey = client.segment(points[:-2] + np.array([536384.391, 6582454.002, 0]))
    assert survey.regions[2].centroid[1] == pytest.approx(6582456.002, abs=0.002)


def test_a_frame_larger_than_a_grpc_message(client):
    result = client.segment(np.tile(corner(), (60, 1)), outputs=["labels", "normals"])
    assert_corner_labels(result.labels[-7803:])
    np.testing.assert_array_equal(result.normals[-7803:], result.normals[:7803])


def test_pointcloud2_as_it_is(client):
    result = client.segment(cloud_message(get_typestore(Stores.ROS2_HUMBLE), corner(), 1_700_000_000))
    assert (result.stamp_ns, result.frame_name) == (1_700_000_000_000_000_025, "lidar")
    assert_corner_labels(result.labels)

    rospy_like = SimpleNamespace(
        header=SimpleNamespace(stamp=SimpleNamespace(secs=2, nsecs=3), frame_id="camera"),
        fields=[SimpleNamespace(name=name, offset=8 * i, datatype=8) for i, name in enumerate("xyz")],
        data=b"".join(row.astype(">f8").tobytes() + b"pad" for row in corner().reshape(3, -1, 3)),
        **dict(height=3, width=2601, point_step=24, row_step=2601 * 24 + 3, is_bigendian=True),
    )
    result = client.segment(rospy_like)
    assert (result.stamp_ns, result.frame_name) == (2_000_000_003, "camera")
    assert_corner_labels(result.labels)
    rospy_like.data = rospy_like.data[:100]
    with pytest.raises(ValueError, match="100 bytes"):
        client.segment(rospy_like)


def test_given_labels_routes_and_tracks(client):
    assert client.segment(corner(), given_labels=np.arange(7803) % 5 + 1).score.regions == 5
    navigation = {"route": {"start": (0, 0, -1), "goal": np.array([1, 1, -1])}, "tracking": {}}
    first = client.segment(corner(), navigation=navigation)
    assert first.route.found and first.route.regions == [1]
    second = client.segment(corner(1)[3600:], navigation={"tracking": {"tracks": first.tracks}})
    assert second.regions[0].track == first.regions[1].track > 0


def test_mistakes_are_named(client):
    for cloud, options, error, cause in [
        (corner().T, {}, ValueError, "shape"),
        (corner(), {"scael": 1}, TypeError, "scael"),
        (corner(), {"outliers": "some"}, ValueError, "some"),
        (corner(), {"outputs": "normals"}, ValueError, "list"),
        (corner(), {"given_labels": [1]}, ValueError, "7803"),
        (corner(), {"words": 0}, facet.FacetError, "words"),
        (corner(), {"deadline_ms": 1e-6}, facet.FrameDropped, "deadline"),
    ]:
        with pytest.raises(error, match=cause):
            client.segment(cloud, **options)
    with pytest.raises(AttributeError, match="not asked for"):
        _ = client.segment(corner()).normals


def test_a_stream_keeps_order_and_survives_a_bad_frame(client):
    with client.stream(window=2) as stream:
        bad = stream.submit(corner(), scale=-1)
        totals = [result.points.total for result in stream.map(corner()[i:] for i in range(8))]
    assert totals == [7803 - i for i in range(8)]
    assert bad.exception().code == "INVALID_ARGUMENT"


def test_the_newest_frame_wins_while_the_server_is_stalled():
    with Server() as server, facet.Client(server.address) as client, client.stream(newest_wins=True) as stream:
        server.process.send_signal(signal.SIGSTOP)
        futures = [stream.submit(corner()) for _ in range(20)]
        server.process.send_signal(signal.SIGCONT)
        assert_corner_labels(futures[-1].result().labels)
        assert sum(isinstance(future.exception(), facet.FrameDropped) for future in futures) >= 15


def test_frames_are_sent_again_after_a_restart():
    with Server() as first, facet.Client(first.address) as client, client.stream() as stream:
        expected = stream.submit(corner()).result().labels
        first.process.send_signal(signal.SIGSTOP)
        futures = [stream.submit(corner()) for _ in range(4)]
        first.process.kill()
        first.process.wait()
        with Server(port=first.port):
            for future in futures:
                np.testing.assert_array_equal(future.result(timeout=30).labels, expected)


def test_a_frame_that_ends_every_call_is_sent_three_times_and_spares_the_next():
    seen = []

    def stream_frames(requests, context):
        for request in requests:
            seen.append(request.header.frame_name)
            if request.header.frame_name == "poison":
                context.abort(grpc.StatusCode.UNAVAILABLE, "crashed")
            yield protocol.StreamResponse(answer={"id": request.header.id, "result": {"backend": "mock"}}, last=True)

    handlers = {
        "GetStatus": grpc.unary_unary_rpc_method_handler(lambda *_: b""),
        "SegmentStream": grpc.stream_stream_rpc_method_handler(
            stream_frames, protocol.StreamRequest.FromString, protocol.StreamResponse.SerializeToString
        ),
    }
    mock = grpc.server(ThreadPoolExecutor(4), [grpc.method_handlers_generic_handler("facet.v1.Facet", handlers)])
    port = mock.add_insecure_port("127.0.0.1:0")
    mock.start()
    with facet.Client(f"127.0.0.1:{port}") as client, client.stream() as stream:
        poison, sound = (stream.submit([], frame_name=name) for name in ("poison", "sound"))
    mock.stop(0).wait()
    assert poison.exception().code == "UNAVAILABLE" and sound.result().backend == "mock"
    assert seen == ["poison"] * 3 + ["sound"]


def test_mutual_tls_and_a_token(credentials):
    tls = dict(ca_file="ca.pem", cert_file="robot.pem", key_file="robot.key")
    with Server(*credentials) as server:
        with facet.Client(server.address, token_file="token", **tls) as client:
            assert_corner_labels(client.segment(corner()).labels)
        for flaw, code in (({**tls, "token": "wrong"}, "UNAUTHENTICATED"), ({"ca_file": "ca.pem"}, "UNAVAILABLE")):
            with pytest.raises(facet.FacetError) as refusal:
                facet.Client(server.address, **flaw)
            assert refusal.value.code == code


def test_a_token_is_not_sent_afar_in_the_clear(monkeypatch):
    monkeypatch.delattr(grpc, "insecure_channel")  # Nothing can be dialled, even if the guard fails.
    for address in ("gpu.invalid:1", "localhost.invalid:1", "127.0.0.1.invalid:1"):
        with pytest.raises(ValueError, match="in the clear"):
            facet.Client(address, token="secret")


def test_a_private_server_ends_with_its_client():
    with facet.Client() as client:
        assert_corner_labels(client.segment(corner()).labels)
        socket = client.address.removeprefix("unix:")
        assert os.stat(os.path.dirname(socket)).st_mode & 0o077 == 0
    assert not os.path.exists(os.path.dirname(socket))
    with pytest.raises(facet.FacetError, match="closed"):
        client.segment(corner())


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_pip_installs_from_a_git_url(monkeypatch):
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        "site",
        f"git+file://{ROOT}",
    )
    monkeypatch.setenv("PYTHONPATH", "site")
    np.save("points.npy", corner())
    program = "import facet, numpy; print(facet.__file__, facet.Client().segment(numpy.load('points.npy')))"
    printed = run(sys.executable, "-c", program).stdout
    assert "site/facet/__init__.py" in printed and "3 regions" in printed
    assert "--topic" in run("site/bin/facet-bag", "--help").stdout
