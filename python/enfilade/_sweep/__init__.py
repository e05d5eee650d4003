"""Sweeps: every combination of some parameters, fought over many seeds."""
