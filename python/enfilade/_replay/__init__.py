"""Recorded fights: their file, their player and their GIFs."""
