"""The `text` rules."""
