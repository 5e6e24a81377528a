"""The real server and CUDA back end, on an emulated GPU that goes wrong."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from rig import BUILD, PATIENCE, Code, eventually, facet, frame

SERVER = BUILD / "emulated/facet-server"
SMALL = ("--workers=1", "--memory-budget=16MiB")  # So that the worker's self-test is short.
FAULTS = [("wrong", "did not find the floor"), ("lost", "CUDA: the device faulted"), ("hung", "has hung for 2 s")]


def floor(points):
    return np.random.default_rng(1).uniform((-1, -1, -1), (1, 1, -1), (points, 3)).astype("<f4").tobytes()


def signal_device(server, number):
    pid = server.process.pid
    (device,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    os.kill(int(device), number)


def spoilt(fault):
    return {"FACET_EMULATED_FAULT": fault, "FACET_WATCHDOG": "2" if fault == "hung" else "60"}


def test_a_hung_gpu_ends_the_server_though_frames_hold_more_than_its_pinned_memory(serve):
    server = serve(*SMALL, "--watchdog=20", "--backend=cuda", program=SERVER)
    wide = {"points": 20_000, "layout": {"stride": 1024}}
    data = bytes(20_000 * 1024)
    signal_device(server, signal.SIGSTOP)
    streams = [server.stream().send(frame(1, floor(100), seed=0))]
    server.await_status(busy_workers=1)
    streams += [server.stream().send(*[frame(i, data, seed=0, **wide) for i in range(7)]) for _ in range(2)]
    server.await_status(queued_frames=14)
    for stream in streams:
        code, details = stream.ending()
        assert code == Code.UNAVAILABLE
        assert "watchdog" in details
    assert server.process.wait(PATIENCE) == 3


def test_a_gpu_that_hangs_while_idle_does_not_keep_the_server_from_stopping(serve):
    server = serve(*SMALL, "--backend=cuda", program=SERVER)
    signal_device(server, signal.SIGSTOP)
    server.process.terminate()
    assert server.process.wait(PATIENCE) == 0


def test_a_lost_gpu_ends_the_server(serve):
    server = serve(*SMALL, program=SERVER)
    assert server.ready["backend"] == "cuda"
    assert set(server.stream().send(frame(1, floor(1000), seed=0)).labels()) == {1}
    signal_device(server, signal.SIGKILL)
    assert server.stream().send(frame(2, floor(1000), seed=0)).ending()[0] == Code.UNAVAILABLE
    assert server.process.wait(PATIENCE) == 3
    assert "CUDA" in eventually(lambda: server.events("fault"))[0]["message"]


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_gpu_that_fails_the_self_test_gives_way_to_the_cpu_unless_cuda_was_asked_for(launch, serve, fault, cause):
    assert cause in launch("--backend=cuda", program=SERVER, env=spoilt(fault)).refusal()
    server = serve(*SMALL, program=SERVER, env=spoilt(fault))
    assert server.ready["backend"] == "cpu"
    assert cause in server.ready["reason"]
    assert cause in server.events("gpu_not_used")[0]["message"]
    assert set(server.stream().send(frame(1, floor(1000), seed=0)).labels()) == {1}


@pytest.mark.parametrize(("fault", "cause"), [*FAULTS, ("none", "")])
def test_a_private_server_tests_its_gpu_too(tmp_path, fault, cause):
    for program in (BUILD / "bin/facet", SERVER):
        shutil.copy(program, tmp_path)
    np.savetxt(tmp_path / "floor.xyz", np.frombuffer(floor(1000), "<f4").reshape(-1, 3))
    command = [tmp_path / "facet", "segment", tmp_path / "floor.xyz", "--json", "-"]
    done = subprocess.run(command, env={**os.environ, **spoilt(fault)}, capture_output=True, text=True, check=True)
    assert ('"cpu"' if cause else '"cuda"') in done.stdout
    assert cause in done.stderr
    assert ("using the CPU" in done.stderr) == bool(cause)


def test_an_old_driver_is_named_beside_the_one_needed(launch):
    message = launch("--backend=cuda", program=SERVER, env=spoilt("old-driver")).refusal()
    assert "is for CUDA 12.2; this build is for CUDA 13 and needs driver 580 or newer" in message
    assert "CUDA 12 build" in message


def test_bench_fails_labels_that_are_not_the_references(serve, tmp_path):
    gpu, cpu, echo = serve(*SMALL, program=SERVER), serve(program="facet-server"), serve()
    bench = ["bench", "--points=2000", "--concurrency=2", "--frames=5", "--server", gpu.address, "--reference"]
    assert "10 results, 0 dropped, 0 failed" in facet(*bench, cpu.address).stdout
    (tmp_path / "wrong-results").touch()
    done = facet(*bench, echo.address)
    assert "0 results, 0 dropped, 10 failed" in done.stdout
    assert done.returncode != 0
    assert "not the reference's" in done.stderr
