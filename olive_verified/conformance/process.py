"""An adapter that is a child process. Every wait and every buffer has a bound."""

import contextlib
import json
import math
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from io import BufferedIOBase
from typing import NamedTuple, TypeVar, cast

from olive_verified.conformance.adapters import Hello
from olive_verified.conformance.descendants import Descendants
from olive_verified.conformance.dialogue import Dialogue, TooManyPieces
from olive_verified.conformance.messages import (
    OPERATIONS,
    PROTOCOL,
    Message,
    finite,
    malformed,
    quoted,
)
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.errors import UndecidedError, short_repr

MAX_LINE_BYTES = 2**22
MAX_BLANK_LINES = 100_000
_STDERR_TAIL = 1500
_POLL = 0.25
_GRACE = 2.0
"""Seconds that an adapter has to leave by itself, once its stdin is closed."""

_T = TypeVar("_T")

_FORM = "one JSON object a line on stdout"
_LOGS = "send logs to stderr, and do not indent the JSON"


class _Wait(NamedTuple):
    deadline: float
    timeout: Violation


class _Child:
    """A running command. A thread talks to it, so that no pipe can block the checker.

    That thread plays a whole scenario. On a busy machine, a change of thread for each message would
    cost more than the messages do.
    """

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        streams = (self.process.stdin, self.process.stdout, self.process.stderr)
        self._stdin, self._stdout, self._stderr = (cast(BufferedIOBase, s) for s in streams)
        self.descendants = Descendants(self.process.pid, [s.fileno() for s in streams if s])
        self.log = b""
        self._wait: _Wait | None = None
        self._talker: threading.Thread | None = None
        self._logger = _started(self._keep_log)

    def _keep_log(self) -> None:
        with contextlib.suppress(OSError), self._stderr:
            while chunk := self._stderr.read1(2**16):
                self.log = (self.log + chunk)[-_STDERR_TAIL:]

    def exchange(self, line: bytes, seconds: float, option: str) -> bytes:
        """Its answer to `line`. This blocks, so call it only from a job of `supervise`."""
        hint = f"end each message with a newline and flush stdout, or raise {option}"
        timeout = Violation("timeout", f"no answer came within {seconds:g} s", hint=hint)
        self._wait = _Wait(time.monotonic() + seconds, timeout)
        try:
            with contextlib.suppress(OSError):  # A closed pipe shows as the end of stdout.
                self._stdin.write(line)
                self._stdin.flush()
            answer = self._next_line()
        finally:
            self._wait = None
        if not answer:
            raise _crash(self.status_within(1))
        return answer

    def _next_line(self) -> bytes:
        for _ in range(MAX_BLANK_LINES):
            line = self._stdout.readline(MAX_LINE_BYTES + 1)
            if len(line) > MAX_LINE_BYTES:
                raise malformed("a line of more than 4 MiB on stdout", _FORM, _LOGS)
            if not line or line.strip():
                return line
        raise malformed("a flood of blank lines on stdout", _FORM, _LOGS)

    def supervise(self, job: Callable[[], _T]) -> _T:
        """The result of `job`. Raises `Broken` if one of its exchanges is left unanswered."""
        outcome: Future[_T] = Future()

        def talk() -> None:
            try:
                outcome.set_result(job())
            except BaseException as error:
                outcome.set_exception(error)

        self._talker = _started(talk)
        while not outcome.done():
            # A process that it started can hold stdout open after its death.
            wait, status = self._wait, self.process.poll()
            left = _POLL if wait is None else wait.deadline - time.monotonic()
            self._talker.join(min(left, _POLL))
            if wait is not None and wait is self._wait:
                if status is not None:
                    raise _crash(status)
                if left <= 0:
                    raise Broken(wait.timeout)
        return outcome.result()

    def stderr_tail(self) -> str:
        """The end of its stderr."""
        self._logger.join(0.5)
        return self.log.decode(errors="replace").replace("\r\n", "\n").strip()

    def status_within(self, seconds: float) -> int | None:
        """Its exit status, if it has one in time."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.process.wait(seconds)
        return None

    def end(self, grace: float) -> None:
        """Close stdin, wait, and kill what is left of it and of the processes that it started."""
        try:
            self.descendants.note()
            if grace:
                self._close(self._stdin)
                self.status_within(grace)
        finally:
            self.descendants.kill()
            self.process.kill()
            self.process.wait()
            self._close(self._stdin, self._stdout)

    def _close(self, *streams: BufferedIOBase) -> None:
        if self._talker is not None:
            self._talker.join(_POLL)
            if self._talker.is_alive():  # It may be stuck in a stream, and closing would block too.
                return
        for stream in streams:
            with contextlib.suppress(OSError):
                stream.close()


def _started(job: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    return thread


class Subprocess:
    """The `Adapter` that a command is. Use it in a `with` block."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        timeout: float,
        startup_timeout: float,
        trace: Callable[[str], None] | None = None,
    ) -> None:
        self.command, self.timeout, self.startup_timeout = command, timeout, startup_timeout
        self.trace = trace
        self._child: _Child | None = None
        self._hello: Hello | None = None

    def __enter__(self) -> "Subprocess":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._end(_GRACE if kind is None else 0)

    def _end(self, grace: float) -> None:
        child, self._child, self._hello = self._child, None, None
        if child is not None:
            child.end(grace)

    def reset(self) -> bool:
        """See `Adapter`."""
        self._end(0)
        return True

    def start(self) -> Hello:
        """See `Adapter`."""
        if self._hello is None:
            try:
                child = self._child = _Child(self.command)
                hello = {"op": "hello", "protocol": PROTOCOL}
                greet = partial(self._ask, child, hello, self.startup_timeout, "--startup-timeout")
                self._hello = _read_hello(child.supervise(greet))
                child.descendants.note()
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                raise UndecidedError(
                    f"the adapter would not start: {short_repr(self.command[0], 200)} "
                    "cannot be run "
                    f"({cause}). Give the program and each of its arguments as separate words."
                ) from None
            except Broken as broken:
                cause = self._with_log(broken.violation).message
                raise UndecidedError(f"the adapter would not start.\n{cause}") from None
        return self._hello

    def play(self, dialogue: Dialogue) -> None:
        """See `Adapter`. After a violation the process is ended, and restarted when needed."""
        self.start()
        child = self._child
        assert child is not None

        def converse() -> None:
            message: Message | None = dialogue.scenario.opening
            while message is not None:
                message = dialogue.answer(self._ask(child, message, self.timeout, "--timeout"))

        try:
            child.supervise(converse)
        except Broken as broken:
            raise Broken(self._with_log(broken.violation)) from None
        except TooManyPieces:
            self._end(0)
            raise

    def _with_log(self, violation: Violation) -> Violation:
        child = self._child
        assert child is not None
        self._end(0)
        if violation.rule in ("crash", "timeout", "protocol"):
            return violation.with_log(child.stderr_tail())
        return violation

    def _ask(self, child: _Child, message: Message, seconds: float, option: str) -> object:
        sent = json.dumps(message, separators=(",", ":"))
        if self.trace:
            self.trace(f"> {sent}")
        line = child.exchange(f"{sent}\n".encode(), seconds, option)
        text = line.decode(errors="replace").lstrip("\ufeff").strip()
        if self.trace:
            self.trace(f"< {text}")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            found = f"it printed {short_repr(text, 160)}, which is not JSON"
            raise malformed(found, _FORM, _LOGS) from None


def _crash(status: int | None) -> Broken:
    if status is None:
        found = "it closed stdout"
    elif status < 0:
        found = f"it was ended by signal {-status}"
    else:
        found = f"it exited with status {status}"
    return Broken(Violation("crash", f"{found} while an answer was due"))


def _read_hello(message: object) -> Hello:
    form = '{"op": "hello", "name": ..., "supports": [...]}'
    if not isinstance(message, dict) or message.get("op") != "hello":
        raise malformed(f"the first message was {quoted(message)}", form)
    supports = message.get("supports")
    if isinstance(supports, str):  # R writes a list of one so.
        supports = [supports]
    if not isinstance(supports, list):
        raise malformed(f'"supports" is {quoted(supports)}', form)
    limit = message.get("max_episodes")
    size = finite(limit)
    unlimited = limit is None or (isinstance(limit, int | float) and limit >= 2**53)
    if not unlimited and (size is None or size < 1):
        raise malformed(f'"max_episodes" is {quoted(limit)}', "a number of at least 1, or null")
    name = message.get("name", "unnamed")
    return Hello(
        name=name[:200] if isinstance(name, str) else quoted(name),
        supports=tuple(op for op in OPERATIONS if op in supports),
        max_episodes=None if unlimited or size is None else math.floor(size),
    )
