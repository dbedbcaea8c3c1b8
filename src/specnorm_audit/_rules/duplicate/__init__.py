"""The `duplicate` rules."""
