"""Questions for a model after a run, which need no search."""
