"""Obstacles, and the questions that they answer."""
