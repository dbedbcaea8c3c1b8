"""The `card` rule."""
