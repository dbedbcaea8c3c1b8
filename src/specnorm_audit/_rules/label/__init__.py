"""The `label` rules."""
