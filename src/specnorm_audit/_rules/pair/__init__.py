"""The `pair` rules."""
