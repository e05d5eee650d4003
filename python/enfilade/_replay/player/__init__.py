"""Showing a replay: as a page that plays it, or as a GIF."""
