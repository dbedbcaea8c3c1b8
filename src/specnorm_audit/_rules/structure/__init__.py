"""The `schema` and `expectations` rules, built from one declaration."""
