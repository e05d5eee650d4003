"""Tank battles."""
