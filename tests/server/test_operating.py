import json
import math

import numpy as np
from google.protobuf import json_format
from rig import GATE, PATIENCE, Code, facet, frame, message, numbered


def corner():
    points = np.random.default_rng(1).random((6_000, 3), np.float32) + 1
    points[:3_000, 2] = points[3_000:, 0] = 1
    return points.tobytes()


def test_every_option_reaches_the_pipeline_and_is_reported(serve):
    given = {"unit": "cm", "outliers": "off", "beta": 0.002, "min_log_trees": 7, "sample_spacing": 0.0003}
    given |= {"scale": 0.001, "neighbours": 9, "words": 5, "distance": "by_angle", "merge_threshold": 33}
    given |= {"min_region_points": 11, "refine": False, "noise": 0.0001, "psi": 0.25, "seed": 3}
    assert {*given, "navigation"} == set(message("Options").DESCRIPTOR.fields_by_name)
    server = serve("--threads=1", program="facet-server")
    result = server.segment(frame(1, corner(), options=given, viewpoint=[3, 3, 3], up=[0, 2, 0])).answer.result
    used = json_format.MessageToDict(result.parameters, True, preserving_proto_field_name=True)
    assert {name: used[name] for name in given} == given
    assert (used["viewpoint"], used["up"], result.points.total) == ([3, 3, 3], [0, 1, 0], 6_000)


def test_no_extreme_option_pins_a_worker_or_takes_the_server_down(serve):
    def extremes(name):
        for field in message(name).DESCRIPTOR.fields:
            values = {field.TYPE_DOUBLE: [0, 1e-9, 1e9, math.nan], field.TYPE_UINT32: [0, 4, 64, 2**32 - 1]}
            if field.has_presence:
                yield from ({field.name: value} for value in values.get(field.type, []))

    cases = [*extremes("Options"), *({"navigation": fields} for fields in extremes("NavigationOptions"))]
    cases += [{"navigation": {"robot": fields}} for fields in extremes("Robot")]
    assert len(cases) > 70
    stream = serve("--threads=1", "--memory-budget=64MiB", program="facet-server").stream()
    for options in cases:
        answer = stream.send(frame(1, corner(), seed=0, options=options, deadline_ms=20_000)).answer()
        assert answer.HasField("result") or answer.error.code == Code.INVALID_ARGUMENT.value[0], (options, answer)


def test_the_back_end_is_explained_and_cuda_never_falls_back(serve, launch):
    no_gpu = {"program": "facet-server", "env": {"CUDA_VISIBLE_DEVICES": ""}}
    server = serve(**no_gpu)
    assert (server.ready["backend"], server.ready["reason"][:22]) == ("cpu", "there is no usable GPU")
    assert "back end: cpu (there is no usable GPU" in facet("status", "--server", server.address).stdout
    assert "needs a GPU" in launch("--backend=cuda", **no_gpu).refusal()


def test_the_environment_sets_flags_and_flags_win(serve, launch):
    server = serve("--max-streams=5", env={"FACET_MAX_STREAMS": "9", "FACET_MAX_BUFFERED_BYTES": "64MiB"})
    limits = json.loads(facet("status", "--json=-", "--server", server.address).stdout)["limits"]
    assert (limits["max_streams"], int(limits["max_buffered_bytes"])) == (5, 64 << 20)
    for name, value in [("FACET_BACKEND", "gpu"), ("FACET_WORKERS", "-1"), ("FACET_WATCHDOG", "nan")]:
        wrong = launch(env={name: value})
        assert wrong.process.wait(PATIENCE) == 2
        assert value in wrong.log.read_text()


def test_metrics_count_what_happened(serve):
    server = serve("--metrics=127.0.0.1:0")
    stream = server.stream().send(frame(1, corner(), seed=0), frame(2, options={"words": 0}))
    stream.answer(), stream.answer()
    stream.send(frame(3, numbered(1), seed=GATE), frame(4, numbered(1)))
    server.await_status(queued_frames=1)
    metrics = server.metrics()
    for name in [
        'facet_frames_total{outcome="ok"}',
        'facet_frames_total{outcome="invalid"}',
        'facet_stage_seconds_count{stage="total"}',
        "facet_queue_wait_seconds_count",
        "facet_queue_frames",
        "facet_busy_workers",
        "facet_streams",
    ]:
        assert metrics[name] == 1, name
    assert metrics["facet_points_total"] == 6_000
    assert metrics["facet_worker_busy_seconds_total"] >= metrics['facet_stage_seconds_sum{stage="total"}'] > 0
    assert 0 < metrics['facet_device_memory_bytes{device="cpu0"}'] <= 1 << 30


def test_a_clients_text_stays_text_and_cannot_flood_the_log(serve):
    server, name = serve(), 'a","level":"error\\'
    stream = server.stream(name).send(*(frame(id, options={"words": 0}) for id in range(2_000)))
    assert all(stream.answer().HasField("error") for _ in range(2_000))
    events = server.events("frame")
    assert (events[0]["level"], events[0]["client"].endswith(name)) == ("warning", True)
    assert len(events) < 1_500


def test_bench_reports_consistent_figures(serve):
    server = serve()
    load = ["--concurrency=2", "--frames=5", "--points=2000", "--json=-", "--server", server.address]
    report = json.loads(facet("bench", *load).stdout)
    assert (report["results_by_robot"], report["dropped"], report["failed"]) == ([5, 5], 0, 0)
    assert 1_800 < report["points"] < 2_200
    assert report["latency_ms"]["p99"] >= report["latency_ms"]["p50"] > report["stages_ms"]["total"] > 0
    assert json.loads(facet("bench", *load, "--deadline-ms=0.001").stdout)["dropped"] == 10
    assert facet("bench", "--concurrency=2", "--rate=5").returncode == 2
