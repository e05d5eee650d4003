"""Stateless rules for tanks."""
