"""Users' own schemes, rules and kinds of expert: loading them, and passing them to workers."""

import runpy
import traceback
from pathlib import Path
from typing import Any

from elicit_weigh.agents import ERRORS, EXPERT_KINDS, INFLUENCES
from elicit_weigh.model import RULES, SCHEMES, TOPOLOGIES

TABLES: list[dict[str, Any]] = [SCHEMES, RULES, ERRORS, INFLUENCES, TOPOLOGIES, EXPERT_KINDS]


def load_plugin(path: str | Path) -> None:
    """Run a Python file that adds entries to the tables."""
    if not Path(path).is_file():
        raise ValueError(f"there is no plugin file {path}: check the name and the folder")
    try:
        # The file is no importable module, so workers are sent its code and need no copy.
        runpy.run_path(str(path), run_name="elicit_weigh_plugin")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise ValueError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error


def added_entries() -> list[dict[str, Any]]:
    """What users have put in each table."""
    return [
        {
            name: entry
            for name, entry in table.items()
            if not getattr(entry, "__module__", "").startswith("elicit_weigh.")
        }
        for table in TABLES
    ]


def restore_entries(entries: list[dict[str, Any]]) -> None:
    for table, added in zip(TABLES, entries, strict=True):
        table.update(added)
