"""Figures, the browser page and its lessons."""
