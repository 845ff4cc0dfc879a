"""Running scenes, whole or in steps."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, Self

from kerma import _core
from kerma._report import InputError
from kerma._result import Result
from kerma._scene import Scene, SceneLike, as_scene

# Ctrl+C is noticed, and progress is told, between steps of about this length.
STEP_SECONDS = 0.2

type Progress = Callable[[_core.Status], object] | bool


def _listener(progress: Progress) -> Callable[[_core.Status], object]:
    def line(status: _core.Status) -> None:
        text = f"\r{status.fraction:4.0%}  {status.histories:.3g} histories "
        print(text, end="\n" if status.complete else "", file=sys.stderr, flush=True)

    return progress if callable(progress) else line if progress else lambda status: None


def _with_run_keys(scene: SceneLike, keys: dict[str, Any]) -> Scene:
    own = as_scene(scene).copy()
    own.run.update(**keys)
    return own


class Run:
    """A run that works only while it is told to. Iterating steps it to its end."""

    def __init__(self, session: "Session", scene: Scene) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._runner: _core._Runner | None = session._lend()
        self._last: Result | None = None
        self.status: _core.Status = self._runner.start(scene._value)

    def step(self, seconds: float = STEP_SECONDS) -> _core.Status:
        """Works for about so long, unless the run has ended."""
        if not seconds > 0:
            raise InputError(f"seconds is {seconds}; it must be above 0")
        with self._lock:
            until = self.status.seconds + seconds
            while self._runner and not self.status.complete:
                before = self.status.seconds
                self.status = self._runner.advance_for(min(until - before, STEP_SECONDS))
                if not before < self.status.seconds < until:
                    break
            return self.status

    def __iter__(self) -> Iterator[_core.Status]:
        while self._runner and not self.status.complete:
            yield self.step()

    def result(self) -> Result:
        """What it has found so far. It can go on afterwards."""
        return self._result(finish=self.status.complete)

    def stop(self) -> Result:
        """Ends the run, complete or not, with a result that covers all its histories."""
        return self._result(finish=True)

    def _result(self, finish: bool) -> Result:
        with self._lock:
            if (runner := self._runner) is None:
                if self._last is None:
                    raise RuntimeError("the run was interrupted while it made its result")
                return self._last
            try:
                ended = runner.result(finish)
            except KeyboardInterrupt:  # a reconstruction that is cut off cannot go on
                self._runner = None
                raise
            self.status = runner.status()
            result = Result(ended)
            if finish:
                self._last, self._runner = result, None
                self._session._idle = [runner]
            return result


class Session:
    """Keeps the phantom, the tables, the calibrations and the device from one run to the next."""

    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self._several = _core._count_devices(device) > 1
        self._idle: list[_core._Runner] = []

    def _lend(self) -> _core._Runner:
        try:
            return self._idle.pop()
        except IndexError:  # it is the first run, or another is under way
            return _core._Runner(self.device)

    def start(self, scene: SceneLike, **run_keys: Any) -> Run:
        """Prepares a run, to be stepped. `run_keys` replace those of the scene's [run]."""
        return Run(self, _with_run_keys(scene, run_keys))

    def run(
        self,
        scene: SceneLike,
        *,
        progress: Progress = False,
        output: str | os.PathLike[str] | None = None,
        volumes: bool = True,
        resume: bool = False,
        overwrite: bool = False,
        **run_keys: Any,
    ) -> Result:
        """Runs a scene to its end. `run_keys`, such as histories and seed, replace its own.

        `progress` is True, or a function that gets each Status. With a folder as `output` it
        works as `kerma-cli run` does; `volumes`, `resume` and `overwrite` are about that folder.
        """
        listen = _listener(progress)
        if resume and not output:
            raise InputError("resume needs the run's output folder")
        if output or self._several:
            own = _with_run_keys(scene, run_keys)
            return Result(
                _core._run_whole(
                    own._value, self.device, output, own._file, volumes, resume, overwrite, listen
                )
            )
        running = self.start(scene, **run_keys)
        for status in running:
            listen(status)
        return running.result()

    def close(self) -> None:
        """Frees what it keeps. Results stay valid."""
        self._idle = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


_sessions: dict[str, Session] = {}


def _session(device: str) -> Session:
    if device not in _sessions:
        _sessions[device] = Session(device)
    return _sessions[device]


def run(scene: SceneLike, *, device: str = "auto", **options: Any) -> Result:
    """`Session.run`, in a session that the module keeps for each device."""
    return _session(device).run(scene, **options)


def start(scene: SceneLike, *, device: str = "auto", **run_keys: Any) -> Run:
    """`Session.start`, likewise."""
    return _session(device).start(scene, **run_keys)


def release() -> None:
    """Frees what `run` and `start` keep."""
    _sessions.clear()
