"""The drawing that needs no world or replay, so that those and `enfilade.plot` can all use it."""
