"""Subclasses of `Expert` by name, for the command line, sweep files and the page."""

EXPERT_KINDS: dict[str, type] = {}
