"""Everything rendered from a report."""
