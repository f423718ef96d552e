"""Sweeps: a plan, the work, the saved progress and the results."""
