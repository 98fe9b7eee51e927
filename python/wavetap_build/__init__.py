"""Turns what scripts/install makes into packages, with only the standard library."""
