"""Waiting for the C++.

It works on a thread of its own, so that Ctrl-C ends the wait at once, whatever it is doing. It sends its questions for
an algorithm back to the caller's thread, where they can be interrupted and debugged like any other code.
"""
import logging
import queue
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future
from typing import Any, NamedTuple, TypeVar

from . import _core
from ._algorithm import Algorithm, Group, Schedule
from ._errors import CollsimWarning, DoesNotApply

Outcome = TypeVar("Outcome")

# An interrupt that is no signal, as from _thread.interrupt_main(), does not end a wait.
_SECONDS_BETWEEN_LOOKS = 0.1


class _Question(NamedTuple):
    name: str
    view: _core.GroupView
    reply: "Future[Any]"


class _Errand:
    def __init__(self, algorithms: Mapping[str, Algorithm]) -> None:
        self.core = _core.Errand()
        self.outcome: Any = None
        self.error: Exception | None = None
        self._algorithms = algorithms
        self._questions: queue.SimpleQueue[_Question | None] = queue.SimpleQueue()  # None ends them.
        self._replies: list[Future[Any]] = []
        self._is_stopped = False

    def work(self, task: Callable[..., Any]) -> None:
        try:
            self.outcome = task(self.core, self._ask)
        except Exception as error:
            self.error = error.with_traceback(None)
        self._questions.put(None)

    def answer_questions(self) -> None:
        while True:
            try:
                question = self._questions.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except queue.Empty:
                continue
            if question is None:
                return
            question.reply.set_result(self._answer(question.name, question.view))

    def stop(self) -> None:
        self.core.stop()
        self._is_stopped = True
        for reply in self._replies:
            reply.cancel()

    def _ask(self, name: str, view: _core.GroupView) -> Any:
        reply: Future[Any] = Future()
        self._replies.append(reply)  # Before the test, so that a stop can't fall between the two.
        try:
            if self._is_stopped:
                return None
            self._questions.put(_Question(name, view, reply))
            return reply.result().pop()
        except CancelledError:
            return None
        finally:
            view.close()

    def _answer(self, name: str, view: _core.GroupView) -> list[Any]:
        """In a list, for the asker to take it out of, as the replies are kept to the end and a schedule is large."""
        try:
            schedule = self._algorithms[name](Group(view))
        except DoesNotApply as refusal:
            return [str(refusal)]
        if not isinstance(schedule, Schedule):
            raise TypeError(f"{name} must return a collsim.Schedule, but returned {type(schedule).__name__}")
        return [schedule._draft()]


def _frames_to_the_caller() -> int:
    frame, count = sys._getframe(1), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, count = frame.f_back, count + 1
    return count


def run_errand(task: Callable[[_core.Errand, Any], Outcome], algorithms: Mapping[str, Algorithm]) -> Outcome:
    """`task` is a method of a `_core.Call`. If it is interrupted, it winds down in the background."""
    errand = _Errand(algorithms)
    try:
        # It is no daemon, so that Python does not exit from under it.
        threading.Thread(target=errand.work, args=(task,), name="collsim", daemon=False).start()
        errand.answer_questions()
    except BaseException:
        errand.stop()
        raise
    for text, is_warning in errand.core.messages():
        if is_warning:
            warnings.warn(text.decode(errors="replace"), CollsimWarning, stacklevel=_frames_to_the_caller())
        else:
            logging.getLogger(__package__).info("%s", text.decode(errors="replace"))
    if errand.error is not None:
        raise errand.error
    outcome: Outcome = errand.outcome
    return outcome
