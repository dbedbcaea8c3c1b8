"""Running the selected rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from specnorm_audit._engine.attempt import Stopped, attempt
from specnorm_audit._rules.base import Context, Outcome, Rule

# A rule's id, how much of its present step is done, and that step's size.
Progress = Callable[[str, int, int], None]


def execute(rules: Sequence[Rule], context: Context, progress: Progress) -> dict[str, Outcome | Stopped]:
    results = {}
    for rule in rules:
        progress(rule.id, 0, 0)
        tools = replace(context.tools, progress=partial(progress, rule.id))
        results[rule.id] = attempt(rule, replace(context, tools=tools))
    return results
