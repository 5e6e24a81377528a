import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from relay import Relay
from rig import ECHO, GATE, Code, eventually, facet, frame, numbered

SUPERSEDED, EXPIRED = 1, 2
FEW = numbered(10)


def test_a_full_stream_is_slowed_down_and_loses_nothing(serve):
    server = serve("--max-stream-frames=3")
    stream = server.stream().send(*(frame(id, FEW, seed=GATE) for id in range(20)))
    server.await_status(busy_workers=1, queued_frames=2)
    assert server.status().queued_frames == 2
    server.open_gate()
    answers = [stream.answer() for _ in range(20)]
    assert [answer.id for answer in answers if answer.HasField("result")] == list(range(20))
    assert answers[1].queue_wait_ms > 0


def test_the_newest_frame_wins_while_an_older_one_runs(serve):
    server = serve("--max-stream-frames=3")
    stream = server.stream().send(frame(0, FEW, seed=GATE, newest_wins=True))
    server.await_status(busy_workers=1)
    stream.send(*(frame(id, FEW, newest_wins=True) for id in range(1, 21)))
    assert [(a.id, a.drop.reason) for a in (stream.answer() for _ in range(19))] == [
        (id, SUPERSEDED) for id in range(1, 20)
    ]
    server.open_gate()
    assert [a.id for a in (stream.answer(), stream.answer()) if a.HasField("result")] == [0, 20]


def test_a_deadline_holds_while_running_waiting_and_uploading(serve):
    server = serve()
    assert server.stream().send(frame(1, FEW, seed=GATE, deadline_ms=50)).answer().drop.reason == EXPIRED
    server.stream().send(frame(2, FEW, seed=GATE))
    server.await_status(busy_workers=1)
    stream = server.stream()
    assert stream.send(frame(3, FEW, deadline_ms=50)).answer().drop.reason == EXPIRED
    assert stream.send(frame(4, FEW, points=11, deadline_ms=50)).answer().drop.reason == EXPIRED


def test_a_robot_goes_ahead_of_a_client_with_many_streams(serve):
    server = serve("--log-level=debug")
    for _ in range(10):
        server.stream("flood").send(*(frame(id, FEW, seed=GATE, options={"psi": 1}) for id in range(4)))
    server.await_status(queued_frames=39)
    server.stream("robot").send(*(frame(id, FEW) for id in range(5)))
    server.await_status(queued_frames=44)
    server.open_gate()
    eventually(lambda: len(server.events("frame")) == 45)
    assert [event["client"].split()[-1] for event in server.events("frame")[:11]].count("robot") == 5


def test_huge_maps_leave_workers_and_memory_for_a_robot(serve):
    server = serve("--workers=2", "--large-frame-points=50000", "--max-buffered-bytes=8MiB")
    maps = [server.stream().send(frame(1, numbered(160_000), seed=GATE)) for _ in range(5)]
    server.await_status(busy_workers=1, queued_frames=1)
    robot = server.stream()
    for id in range(5):
        assert robot.send(frame(id, FEW)).labels() == list(range(10))
    assert server.status().buffered_bytes <= 8 << 20
    server.open_gate()
    with ThreadPoolExecutor(5) as threads:
        assert list(threads.map(lambda stream: len(stream.labels()), maps)) == [160_000] * 5


def test_every_device_gets_work(serve, tmp_path):
    (tmp_path / "two-devices").touch()
    server = serve("--workers=2")
    server.stream().send(*(frame(id, FEW, seed=GATE) for id in range(6)))
    server.await_status(busy_workers=4, queued_frames=2)
    assert [device.workers for device in server.status().devices] == [2, 2]


def test_streams_are_limited_in_all_and_for_each_client(serve):
    server = serve("--max-streams=3", "--max-client-streams=2")
    first, _ = server.stream("a"), server.stream("a")
    server.await_status(streams=2)
    assert server.stream("a").ending() == (
        Code.RESOURCE_EXHAUSTED,
        "this client is at its limit of 2 open streams (max-client-streams)",
    )
    server.stream("b")
    server.await_status(streams=3)
    assert "(max-streams)" in server.stream("c").ending()[1]
    assert "(max-streams)" in facet("bench", "--points=100", "--server", server.address).stderr
    first.close()
    server.await_status(streams=2)
    assert server.stream("c").send(frame(1, FEW)).answer().HasField("result")


def test_a_declared_size_takes_no_memory(serve):
    server = serve("--memory-budget=100GiB", "--max-buffered-bytes=100GiB")
    before = server.resident_bytes()
    for _ in range(10):
        server.stream().send(frame(1, FEW, points=50_000_000, given_labels=True))
    eventually(lambda: server.status().buffered_bytes > 10 * 10**9)
    assert server.resident_bytes() - before < 50 << 20


def test_the_point_limit_follows_the_memory_budget(serve):
    server = serve("--memory-budget=64MiB", "--workers=1", program="facet-server")
    limit = server.status().limits.max_points
    assert 50_000 < limit < 1_000_000
    stream = server.stream().send(frame(1, points=limit + 1))
    assert f"over the limit of {limit}" in stream.answer().error.message
    cloud = np.random.default_rng(1).random((limit, 3), np.float32) * np.float32([1, 1, 0.002])
    assert len(stream.send(frame(2, cloud.tobytes(), seed=0)).labels()) == limit


def test_an_idle_worker_gives_back_the_memory_of_large_frames(serve):
    server = serve("--memory-budget=16GiB", "--workers=1", program="facet-server")
    stream = server.stream()
    for id in range(2):
        assert len(stream.send(frame(id, np.ones((6_000_000, 3), np.float32).tobytes(), seed=0)).labels()) == 6_000_000
    held = server.status().devices[0].memory_in_use_bytes
    eventually(lambda: server.status().devices[0].memory_in_use_bytes < held - 200e6)


def test_a_stalled_upload_fails_alone(serve):
    server = serve("--upload-timeout=0.3")
    head, *rest = frame(1, numbered(20), chunk=120)
    stream = server.stream().send([head])
    assert "(upload-timeout)" in stream.answer().error.message
    server.await_status(buffered_bytes=0)
    assert stream.send(rest, frame(2, FEW)).labels() == list(range(10))


def test_a_client_that_never_reads_is_cut_off(serve):
    server = serve("--unread-timeout=1", "--max-buffered-bytes=32MiB")
    large = frame(1, numbered(200_000), outputs={"normals": True})
    server.stream(options=[("grpc.http2.bdp_probe", 0)]).send(*[large] * 20)
    eventually(lambda: server.events("call_cancelled"))
    assert "(unread-timeout)" in server.events("call_cancelled")[0]["message"]
    server.await_idle()


def test_keepalive_finds_a_vanished_robot(serve):
    server = serve("--keepalive=2")
    link = Relay(server.ready["port"])
    server.stream(address=link.address).send(frame(1, FEW, seed=GATE))
    server.await_status(busy_workers=1)
    link.dead = True
    server.await_idle()


def test_fifty_robots_at_three_times_capacity_share_evenly(serve):
    """The short form of ./soak. A frame takes at least 15 ms, so the worker manages at most 67 a second."""
    server = serve("--metrics=127.0.0.1:0")
    load = ["--robots=50", "--rate=4", "--frames=40", "--newest-wins", "--points=500", f"--seed={ECHO}", "--psi=15.1"]
    run = facet("bench", "--server", server.address, "--json=-", *load)
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    assert report["results"] + report["dropped"] == report["sent"] == 50 * 40
    assert report["dropped"] > report["results"]
    shares = report["results_by_robot"]
    assert max(shares) - min(shares) <= max(0.2 * min(shares), 3), shares  # The first and last turns are luck.
    server.await_idle()
    assert server.metrics()['facet_frames_total{outcome="ok"}'] == report["results"] + 2  # Two warm the server up.
