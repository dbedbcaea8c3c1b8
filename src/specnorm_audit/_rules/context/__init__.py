"""The `context` rules."""
