import os
import select
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from rig import BUILD, DEVICE_LOST, GATE, HANG, OUT_OF_MEMORY, PATIENCE, Code, eventually, facet, frame, numbered

FEW = numbered(10)


def test_running_out_of_memory_fails_that_frame_only(serve):
    server = serve()
    stream = server.stream().send(frame(1, FEW, seed=OUT_OF_MEMORY), frame(2, FEW))
    assert stream.answer().error.code == Code.RESOURCE_EXHAUSTED.value[0]
    assert stream.labels() == list(range(10))
    assert next(server.watch_health())


@pytest.mark.parametrize(("seed", "cause"), [(DEVICE_LOST, "device is lost"), (HANG, "watchdog")])
def test_a_lost_device_or_a_hang_ends_the_server(serve, seed, cause):
    server = serve("--watchdog=3", "--probe=127.0.0.1:0", "--memory-budget=8MiB")
    watches = [server.watch_health(), server.watch_health(f"127.0.0.1:{server.ready['probe_port']}")]
    assert all(next(watch) for watch in watches)
    code, details = server.stream().send(frame(1, FEW, seed=seed)).ending()
    assert code == Code.UNAVAILABLE
    assert cause in details
    assert not any(next(watch) for watch in watches)
    assert server.process.wait(PATIENCE) == 3
    assert cause in server.events("fault")[0]["message"]


def test_long_work_that_passes_checkpoints_is_no_hang(serve):
    stream = serve("--watchdog=3", "--memory-budget=8MiB").stream().send(frame(1, FEW, options={"psi": 3_500}))
    assert stream.answer().HasField("result")


def test_a_server_with_wrong_results_never_becomes_ready(launch, tmp_path):
    (tmp_path / "wrong-results").touch()
    assert "self-test failed" in launch().refusal()


def test_sigterm_answers_accepted_frames_and_no_others(serve):
    server = serve()
    head, tail = frame(3, numbered(20), chunk=120)
    stream, idle = server.stream().send(frame(1, FEW, seed=GATE), frame(2, FEW)), server.stream()
    server.await_status(queued_frames=1, streams=2)
    held = server.status().buffered_bytes
    stream.send([head])
    eventually(lambda: server.status().buffered_bytes > held)
    health = server.watch_health()
    assert next(health)
    server.process.terminate()
    assert not next(health)
    assert idle.ending() == server.stream().ending() == (Code.UNAVAILABLE, "the server is stopping")
    assert facet("status", "--server", server.address).returncode == 3
    server.await_status(serving=False)
    stream.send([tail], frame(4, FEW))
    server.open_gate()
    assert [len(stream.labels()) for _ in range(3)] == [10, 10, 20]
    assert stream.ending()[0] == Code.UNAVAILABLE
    assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("seed", [GATE, HANG])
def test_draining_has_a_time_limit(serve, seed):
    server = serve("--drain-timeout=0.2")
    stream = server.stream().send(frame(1, FEW, seed=seed))
    server.await_status(busy_workers=1)
    server.process.terminate()
    assert "(drain-timeout)" in stream.ending()[1]
    assert server.process.wait(PATIENCE) == 0


def test_an_address_in_use_is_an_error(serve, launch, tmp_path):
    port = serve().ready["port"]
    for flag in (f"--listen=127.0.0.1:{port}", f"--listen=localhost:{port}", f"--metrics=127.0.0.1:{port}"):
        assert "already in use" in launch(flag).refusal()
    path = tmp_path / "s"
    with socket.socket(socket.AF_UNIX) as abandoned:
        abandoned.bind(str(path))
    serve(f"--listen=unix:{path}")
    assert "already in use" in launch(f"--listen=unix:{path}").refusal()
    assert facet("status", f"--server=unix:{path}").returncode == 0


def test_a_private_server_dies_with_its_parent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("p")
    command = [BUILD / "bin/facet", "bench", "--points=100", "--robots=1", "--seconds=60", "--backend=cpu"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(folder)}) as parent:
        try:
            eventually(lambda: list(folder.glob("*/socket")))
            (child,) = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
            ended = os.pidfd_open(int(child))
        finally:
            parent.send_signal(signal.SIGKILL)
    assert select.select([ended], [], [], PATIENCE)[0]
    os.close(ended)
    assert not list(folder.iterdir())
