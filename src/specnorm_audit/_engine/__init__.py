"""Runs rules and turns their flags into a report."""
