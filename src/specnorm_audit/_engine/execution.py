"""Running the selected rules, on two cores when the data is large enough to pay for a second process."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from specnorm_audit._engine.attempt import Progress, Results, attempt_all
from specnorm_audit._engine.worker import Worker
from specnorm_audit._language.toolbox import cores
from specnorm_audit._rules.base import Context, Rule

_ROWS_FOR_A_WORKER = 1000
# Rule ids or families. This process works from the front, where the language models are, and the worker from the
# back, where pandas and scikit-learn are. They meet among the light rules, so neither loads the other's libraries.
_LINE = (
    *("context", "text.off-topic", "evidence", "label.reasoning-conflict", "pair"),
    *("text", "card", "duplicate", "balance", "label", "schema", "expectations"),
)
# In a deep audit these go first, as one group. The worker would load the model again, and run it on one thread.
_INFERENCE = ("label.statement-conflict", "label.reasoning-conflict")


def execute(rules: Sequence[Rule], context: Context, progress: Progress) -> Results:
    line = _lined_up(rules, _INFERENCE if context.deep else ())
    if len(line) < 2 or len(context.data) < _ROWS_FOR_A_WORKER or cores() < 2:
        return attempt_all(rules, context, progress)
    results: Results = {}
    # The worker closes first, so that an interrupt does not wait for the thread that is waiting for it.
    with ThreadPoolExecutor(1) as thread, Worker(context) as worker:
        front = line.popleft()
        theirs = thread.submit(_delegate, worker, line)
        for group in chain([front], _taken(line, from_back=False)):
            results |= attempt_all(group, context, progress)
        progress("finishing", 0, 0)
        return results | theirs.result()


def _delegate(worker: Worker, line: deque[list[Rule]]) -> Results:
    results: Results = {}
    if worker.start():
        for group in _taken(line, from_back=True):
            results |= worker.attempt_all([rule.id for rule in group])
            if not worker.alive():
                break
    return results


def _taken(line: deque[list[Rule]], *, from_back: bool) -> Iterator[list[Rule]]:
    with suppress(IndexError):
        while True:
            yield line.pop() if from_back else line.popleft()


def _lined_up(rules: Sequence[Rule], first: Sequence[str]) -> deque[list[Rule]]:
    front: list[Rule] = []
    groups: dict[str, list[Rule]] = {name: [] for name in _LINE}
    for rule in rules:
        name = rule.id if rule.id in groups else rule.id.partition(".")[0]
        (front if rule.id in first else groups[name]).append(rule)
    return deque(group for group in (front, *groups.values()) if group)
