"""Audit a benchmark dataset before release. These three names are the whole Python interface."""

from specnorm_audit._api import audit
from specnorm_audit._core.errors import InputError
from specnorm_audit._core.report import Report

__all__ = ["InputError", "Report", "audit"]
