"""Stateless rules for ships."""
