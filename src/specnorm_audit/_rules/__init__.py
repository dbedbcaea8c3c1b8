"""The rules. Each looks at a dataset and returns flags; none prints or decides the verdict."""
