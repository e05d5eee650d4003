"""Dogfights: scenes of ships and rocks, their pilots, and their simulation."""
