"""The `balance` rules."""
