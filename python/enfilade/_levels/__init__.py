"""Levels from Tiled, LDtk and Moving AI files."""
