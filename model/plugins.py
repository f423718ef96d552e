"""Loading a user's own file of schemes, rules and kinds of expert."""

import sys
import traceback
import types
from pathlib import Path


def load_plugin(path: str | Path) -> None:
    """Run a Python file that adds entries to SCHEMES, RULES, EXPERT_KINDS and the like."""
    path = Path(path)
    if not path.is_file():
        raise ValueError(f"there is no plugin file {path}: check the name and the folder")
    run_plugin(path.name, path.read_bytes())


def run_plugin(name: str, source: bytes) -> None:
    """Run a plugin's source as a module of its own, once per process."""
    module_name = f"elicit_weigh_plugin_{Path(name).stem}"
    if getattr(sys.modules.get(module_name), "__source__", None) == source:
        return
    module = sys.modules[module_name] = types.ModuleType(module_name)
    try:
        exec(compile(source, name, "exec"), vars(module))
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == name]
        place = f"{name}, line {lines[-1]}" if lines else name
        raise ValueError(f"{place}: {type(error).__name__}: {error}") from error
    vars(module)["__source__"] = source
