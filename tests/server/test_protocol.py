import math
import random

import grpc
import numpy as np
import pytest
from relay import Relay
from rig import GATE, Code, eventually, frame, message, numbered

INVALID, EXHAUSTED = Code.INVALID_ARGUMENT.value[0], Code.RESOURCE_EXHAUSTED.value[0]


def test_chunks_may_be_cut_anywhere(serve):
    stream = serve().stream()
    for id, (count, chunk) in enumerate([(0, 1), (5, 1), (500, 7), (50_000, 65_537), (400_000, 4_000_001)]):
        stream.send(frame(id, numbered(count), chunk=chunk))
        assert stream.labels() == list(range(count))
    given = np.arange(30_000, 0, -1, dtype="<i4")
    stream.send(frame(9, numbered(30_000) + given.tobytes(), chunk=50_001, points=30_000, given_labels=True))
    assert stream.labels() == given.tolist()
    stream.close()
    assert stream.ending()[0] == Code.OK


def test_answers_echo_their_headers_in_order_though_workers_finish_out_of_it(serve):
    stream = serve("--workers=3").stream()
    stream.send(*(frame(i, numbered(9), options={"psi": 30 - i}, stamp_ns=-i, frame_name=f"é{i}") for i in range(30)))
    answers = [stream.answer() for _ in range(30)]
    assert [(a.id, a.stamp_ns, a.frame_name) for a in answers] == [(i, -i, f"é{i}") for i in range(30)]


def test_no_message_nears_the_cap_however_large_the_result(serve):
    count, everything = 400_000, dict.fromkeys(["normals", "saliencies", "words", "components"], True)
    stream = serve().stream().send(frame(1, numbered(count), outputs=everything))
    assert stream.answer().result_bytes == len(stream.arrays["result"]) > 4 << 20
    assert stream.largest_message < 2 << 20
    assert message("Result").FromString(stream.arrays["result"]).components[-1].points == count
    assert stream.arrays["normals"] == numbered(count)
    assert stream.arrays["saliencies"] == np.tile(np.array([1, 2, 3], "<f4"), count).tobytes()
    assert stream.arrays["words"] == b"\x07" * count


def test_each_bad_frame_gets_its_own_error_and_the_stream_goes_on(serve):
    data = numbered(30)
    first, second, third = frame(1, data, chunk=120)
    cases = [
        ([first, third, second], INVALID, "offset 240 but 120"),
        ([first, second, second, third], INVALID, "offset 120 but 240"),
        ([first, second], INVALID, "ended after 240 bytes"),
        (frame(1, data, points=29, chunk=100), INVALID, "declares 348"),
        (frame(1, data, points=2**63), EXHAUSTED, "max-points"),
        (frame(1, data, points=1_000, layout={"stride": 65_536}), EXHAUSTED, "max-buffered-bytes"),
        (frame(1, data, layout={"stride": 11}), INVALID, "layout.stride"),
        (frame(1, data, layout={"offsets": [0, 4, 9]}), INVALID, "layout.offsets"),
        (frame(1, data, layout={"scalar": 9}), INVALID, "layout.scalar"),
        (frame(1, data, origin=[1, 2]), INVALID, "origin has 2"),
        (frame(1, data, up=[0, 0, 0]), INVALID, "up is"),
        (frame(1, data, viewpoint=[0, math.nan, 0]), INVALID, "viewpoint"),
        (frame(1, data, deadline_ms=math.nan), INVALID, "deadline_ms"),
        (frame(1, data, frame_name="x" * 1_025), INVALID, "frame_name"),
        (frame(1, data, options={"unit": 3}), INVALID, "unit is 3"),
        (frame(1, data, options={"beta": math.nan}), INVALID, "beta is nan"),
        (frame(1, data, options={"scale": math.inf}), INVALID, "scale is inf"),
        (frame(1, data, options={"words": 10**9}), INVALID, "words is"),
    ]
    server = serve("--max-buffered-bytes=8MiB")
    stream = server.stream()
    for messages, code, cause in cases:
        answer = stream.send(messages, frame(2, data)).answer()
        assert (answer.id, answer.error.code) == (1, code), cause
        assert cause in answer.error.message
        assert stream.labels() == list(range(30))
    stream.send([first]).close()
    assert "ended after 120 bytes" in stream.answer().error.message
    assert stream.ending()[0] == Code.OK
    server.await_idle()


def test_data_that_belongs_to_no_frame_ends_the_stream_after_its_answers(serve):
    stream = serve().stream().send(frame(1, numbered(3)), [{"offset": 36, "data": b"more"}])
    assert stream.labels() == [0, 1, 2]
    assert stream.ending() == (Code.INVALID_ARGUMENT, "data came with no header, or after its frame was complete")


def test_the_unary_call(serve):
    server = serve()
    response = server.segment(frame(7, numbered(100_000), chunk=4 << 20, outputs={"components": True}))
    assert (response.answer.id, len(response.answer.result.components)) == (7, 100_000)
    assert np.frombuffer(response.arrays.labels, "<i4").tolist() == list(range(100_000))
    large = numbered(300_000)
    for messages, options, code, cause in [
        (frame(1, numbered(2), points=3), {}, Code.INVALID_ARGUMENT, "ended after 24"),
        (frame(1, numbered(2), seed=GATE, deadline_ms=5), {}, Code.DEADLINE_EXCEEDED, "deadline"),
        (frame(1, large, chunk=9 << 20, outputs={"normals": True}), {}, Code.RESOURCE_EXHAUSTED, "use SegmentStream"),
        (frame(1, large * 2, chunk=9 << 20), {}, Code.RESOURCE_EXHAUSTED, "4194304"),
        (frame(1, bytes(1_200)), {"compression": grpc.Compression.Gzip}, Code.UNIMPLEMENTED, "gzip"),
    ]:
        with pytest.raises(grpc.RpcError) as failure:
            server.segment(messages, **options)
        assert failure.value.code() == code
        assert cause in failure.value.details()
    server.await_idle()


@pytest.mark.parametrize(("largest", "width"), [(127, 1), (128, 2), (32_768, 4)])
def test_compact_labels_are_narrow_and_compressed(serve, largest, width):
    server = serve()
    link = Relay(server.ready["port"])
    labels = np.repeat(np.array([-2, -1, 0, largest], "<i4"), 25_000)
    data = np.repeat(labels, 3).tobytes()
    stream = server.stream(address=link.address).send(frame(1, data, compact_answer=True))
    assert stream.labels() == labels.tolist()
    assert len(stream.arrays["labels"]) == width * labels.size
    assert link.bytes_down < 10_000
    assert stream.send(frame(2, data)).labels() == labels.tolist()
    assert link.bytes_down > 4 * labels.size


def test_a_client_may_vanish_at_every_point(serve):
    server = serve("--metrics=127.0.0.1:0", "--max-stream-frames=2")
    messages = [m for id in range(4) for m in frame(id, numbered(30), seed=GATE, chunk=180)]
    # With one frame running, one queued and the third waiting for room.
    for sent, (busy, queued) in enumerate([(0, 0), (0, 0), (1, 0), (1, 0), (1, 1), (1, 1), (1, 1)]):
        for leave in (lambda stream: stream.call.cancel(), lambda stream: stream.channel.close()):
            stream = server.stream().send(messages[:sent])
            server.await_status(streams=1, busy_workers=busy, queued_frames=queued)
            eventually(lambda: sent == 0 or server.status().buffered_bytes > 0)  # noqa: B023
            leave(stream)
            server.await_idle()
    for read in range(4):
        stream = server.stream().send(frame(1, numbered(200_000), outputs={"normals": True}))
        for _ in range(read):
            next(stream.call)
        stream.channel.close()
    server.await_idle()
    assert server.metrics()['facet_frames_total{outcome="cancelled"}'] >= 16
    assert server.stream().send(frame(1, numbered(3))).labels() == [0, 1, 2]


def test_every_header_gets_one_answer_whatever_follows_it(serve):
    server, dice = serve("--workers=2", "--max-buffered-bytes=1MiB"), random.Random(1)
    stream = server.stream()
    for id in range(300):
        extras = {"newest_wins": dice.random() < 0.3, "deadline_ms": dice.choice([0, 0, 0.5])}
        head, *rest = frame(id, numbered(dice.randrange(40)), chunk=100, options={"psi": dice.randrange(3)}, **extras)
        if dice.random() < 0.3:
            rest = dice.sample(rest, dice.randint(0, len(rest)))
        stream.send([head, *rest])
    stream.close()
    answers = [stream.answer() for _ in range(300)]
    assert sorted(answer.id for answer in answers) == list(range(300))
    assert {answer.WhichOneof("outcome") for answer in answers} == {"result", "drop", "error"}
    assert stream.ending()[0] == Code.OK
    server.await_idle()
