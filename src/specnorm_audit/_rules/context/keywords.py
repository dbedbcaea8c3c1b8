"""A rule."""

from specnorm_audit._rules.base import Rule

RULES: tuple[Rule, ...] = ()
