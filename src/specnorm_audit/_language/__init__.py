"""Models, place data and the cache of model outputs."""
