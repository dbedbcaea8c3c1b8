"""A second process that runs rules on request.

It is a fresh interpreter and not multiprocessing: forking is unsafe once libraries hold threads, and spawning
would run the caller's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from typing import IO, Self, cast

from specnorm_audit._engine.attempt import Results, Stopped, attempt_all, no_progress
from specnorm_audit._rules.base import Context
from specnorm_audit._rules.catalog import RULES


class Worker:
    def __init__(self, context: Context) -> None:
        # Copies, because this process goes on filling its own while they are being sent.
        self._context = replace(context, data=replace(context.data), tools=context.tools.fresh(), shared={})
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            env=os.environ | one_thread | {"PYTHONPATH": os.pathsep.join(path for path in sys.path if path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("SPECNORM_AUDIT_DEBUG") else subprocess.DEVNULL,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)

    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self) -> bool:
        """Hand over the data. If that fails, the caller can still run every rule itself."""
        return self._ask(self._context) is True

    def attempt_all(self, rule_ids: list[str]) -> Results:
        answer = self._ask(rule_ids)
        if isinstance(answer, BaseException):
            raise answer
        if answer is None:
            reason = "The process that ran the rule died, most likely for lack of memory. Free some and run it again."
            return dict.fromkeys(rule_ids, Stopped("errored", reason))
        return cast(Results, answer)

    def _ask(self, request: object) -> object:
        try:
            _send(request, cast(IO[bytes], self._process.stdin))
            return pickle.load(cast(IO[bytes], self._process.stdout))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._process.kill()
            self._process.wait()
            return None


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def collect_less_often() -> None:
    """For a process of our own. Imports and cells are long-lived, and the default rescans them again and again."""
    gc.set_threshold(50_000, 20, 100)


def serve() -> None:
    collect_less_often()
    answers = os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must stay out of the answers.
    os.dup2(2, 1)
    context = pickle.load(sys.stdin.buffer)
    _send(True, answers)
    with suppress(EOFError):
        while True:
            rules = [RULES[rule_id] for rule_id in pickle.load(sys.stdin.buffer)]
            try:
                _send(attempt_all(rules, context, no_progress), answers)
            except Exception as error:
                _send(error, answers)
