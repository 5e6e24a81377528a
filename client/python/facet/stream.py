import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import grpc
from typing_extensions import Self, Unpack

from facet.connection import Connection
from facet.errors import FacetError
from facet.points import Cloud
from facet.request import Options, Request
from facet.result import Result, failure_of, superseded

_MOST_SENDS = 3  # So that a frame which crashes servers cannot take down every replica.


@dataclass
class _Frame:
    request: Request
    future: "Future[Result]" = field(default_factory=Future)
    sends: int = 0
    in_call: bool = False


class Stream:
    """A pipeline of frames, each of which gets exactly one answer. If the server goes away, it reconnects and sends the
    unanswered frames again. Safe to use from several threads. Made by `Client.stream`."""

    def __init__(
        self, connection: Connection, window: int, newest_wins: bool, reconnect_timeout: float, client: object
    ) -> None:
        if window < 1:
            raise ValueError(f"window is {window}, but must be at least 1")
        self._client = client  # Dropping it would close the connection.
        self._connection = connection
        self._window = window
        self._newest_wins = newest_wins
        self._reconnect_timeout = reconnect_timeout
        self._changed = threading.Condition()
        self._unanswered: dict[int, _Frame] = {}
        self._last_id = 0
        self._closed = False
        self._call: Any = None
        self._ended_calls = 0
        self._thread = threading.Thread(target=self._run, name="facet-stream", daemon=True)

    def _start(self) -> Self:
        self._thread.start()
        return self

    def _run_alone(self, future: "Future[Result]") -> Result:
        """In place of `_start`, for one frame: the caller's thread does the work."""
        try:
            self._end_input()
            self._run()
        except BaseException:
            self.cancel()
            raise
        return future.result()

    def submit(self, cloud: Cloud, **options: Unpack[Options]) -> "Future[Result]":
        """Copies the cloud and queues it. Blocks while `window` frames are unanswered, unless the newest wins."""
        frame = _Frame(Request(cloud, options))
        frame.future.set_running_or_notify_cancel()
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._newest_wins or len(self._unanswered) < self._window)
            if self._closed:
                raise FacetError("the stream is closed", "CANCELLED")
            waiting = [key for key, old in self._unanswered.items() if self._newest_wins and not old.in_call]
            self._last_id += 1
            frame.request.header.id = self._last_id
            frame.request.header.newest_wins = self._newest_wins
            self._unanswered[self._last_id] = frame
            dropped = [self._unanswered.pop(key) for key in waiting]
            self._changed.notify_all()
        for old in dropped:
            old.future.set_exception(superseded())
        return frame.future

    def map(self, clouds: Iterable[Cloud], **options: Unpack[Options]) -> Iterator[Result]:
        """The results in order, with `window` clouds on their way. Raises at the first that fails."""
        futures: deque[Future[Result]] = deque()
        for cloud in clouds:
            futures.append(self.submit(cloud, **options))
            while futures and (futures[0].done() or len(futures) >= self._window):
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()

    def close(self) -> None:
        """Waits for the unanswered frames."""
        self._end_input()
        self._thread.join()

    def cancel(self) -> None:
        """Fails the unanswered frames at once."""
        self._end_input()
        self._fail(FacetError("the stream was cancelled", "CANCELLED"))
        with self._changed:
            if self._call:
                self._call.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.cancel() if error_type else self.close()

    def _end_input(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._unanswered or self._closed)
                if not self._unanswered:
                    return
            try:
                self._exchange()
            except FacetError as failure:
                self._fail(failure)
            except Exception as error:  # Such as a closed channel. No future may be left waiting.
                self._fail(FacetError(str(error), "CANCELLED"))

    def _exchange(self) -> None:
        """Runs one call to its end, and waits for a server if frames are to be sent again."""
        failure = FacetError("the server ended the call without an answer", "UNAVAILABLE")
        try:
            with self._changed:
                self._call = self._connection.call(self._requests(self._ended_calls))
            self._receive()
        except grpc.RpcError as error:
            failure = self._connection.failure_of(error)
        finally:
            with self._changed:
                self._ended_calls += 1
                for frame in self._unanswered.values():
                    frame.in_call = False
                self._changed.notify_all()
        if failure.code != "UNAVAILABLE":
            raise failure
        self._fail(failure, least_sends=_MOST_SENDS)
        if self._newest_wins:
            for frame_id in list(self._unanswered)[:-1]:
                self._answer(frame_id, superseded())
        if self._unanswered:
            time.sleep(0.05)  # Lets the channel learn that this server is gone.
            self._connection.status(wait=self._reconnect_timeout)

    def _requests(self, call: int) -> Iterator[bytes]:
        while frame := self._next_frame(call):
            yield from frame.request.messages()

    def _next_frame(self, call: int) -> _Frame | None:
        with self._changed:
            while call == self._ended_calls:
                sent = [frame for frame in self._unanswered.values() if frame.in_call]
                frame = next((frame for frame in self._unanswered.values() if not frame.in_call), None)
                if frame is None and self._closed:
                    break
                # A frame that is sent again goes alone, so that it spends no other frame's tries.
                if frame and len(sent) < self._window and all(other.sends == 1 for other in sent):
                    frame.in_call = True
                    frame.sends += 1
                    return frame
                self._changed.wait()
        return None

    def _receive(self) -> None:
        responses = []
        for response in self._call:
            responses.append(response)
            if not response.last:
                continue
            answer = responses[0].answer
            frame = self._unanswered.get(answer.id)
            if frame:
                outcome = failure_of(answer) or Result(responses, frame.request.outputs)
                self._answer(answer.id, outcome)
            responses = []

    def _answer(self, frame_id: int, outcome: Result | FacetError) -> None:
        with self._changed:
            frame = self._unanswered.pop(frame_id, None)
            self._changed.notify_all()
        if frame and isinstance(outcome, Result):
            frame.future.set_result(outcome)
        elif frame and isinstance(outcome, FacetError):
            frame.future.set_exception(outcome)

    def _fail(self, failure: FacetError, least_sends: int = 0) -> None:
        with self._changed:
            failed = [key for key, frame in self._unanswered.items() if frame.sends >= least_sends]
        for frame_id in failed:
            self._answer(frame_id, failure)
