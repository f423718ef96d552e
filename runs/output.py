"""Writing results: whole or not at all, and never over earlier ones."""

import hashlib
import itertools
import json
import os
import platform
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT_VERSION = 1
PACKAGES = ("elicit-weigh", "mesa", "numpy", "scipy", "pandas", "networkx")
SETS_THE_NUMBERS = ("elicit-weigh", "numpy", "networkx")
PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("presets/*.toml"))}


@contextmanager
def new_folder(out: Path | None, command: str) -> Iterator[Path]:
    """A hidden folder to write in, which becomes `out` once everything is written."""
    if out is not None and holds_something(out):
        raise ValueError(f"{out} already holds something: give --out a new or empty folder")
    place = (out or Path("results") / command).absolute()
    try:
        draft = _new_draft(next(p for p in (place, *place.parents) if p.exists()))
    except OSError as error:
        raise ValueError(f"cannot write {place} ({error.strerror}): choose another --out") from None
    try:
        yield draft
        out = out or _unused(Path("results") / command)
        if holds_something(out):  # filled meanwhile
            out = _unused(place)
        if out.exists():
            for file in draft.iterdir():
                file.rename(out / file.name)
        else:
            out.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(out)
        announce(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place in one step."""
    draft = path.with_name(f".draft-{path.name}")
    path.parent.mkdir(exist_ok=True)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())  # a sweep's progress is deleted once its tables exist
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def holds_something(out: Path) -> bool:
    """Hidden files do not count: a folder that looks empty can be used."""
    return out.is_file() or any(out.glob("[!.]*"))


def announce(out: Path) -> None:
    print(f"Wrote {out}: {', '.join(sorted(file.name for file in out.glob('[!.]*')))}")


def copy_examples(folder: Path) -> None:
    model, runs, visualization = (
        Path(str(files(f"elicit_weigh.{part}"))) for part in ("model", "runs", "visualization")
    )
    ignore = shutil.ignore_patterns("__pycache__")
    for source in (runs / "examples", model / "survey" / "example"):
        shutil.copytree(source, folder, ignore=ignore, dirs_exist_ok=True)
    for source in (runs / "presets", visualization / "lessons"):
        shutil.copytree(source, folder / source.name)


def steps_csv(rows: "DataFrame", file: Any, **options: Any) -> None:
    """Write the model's rows, with hits as TRUE and FALSE: the spelling that R and pandas share."""
    hits = rows.select_dtypes(bool).columns
    spelt = {name: rows[name].map({True: "TRUE", False: "FALSE"}) for name in hits}
    rows.assign(**spelt).to_csv(file, lineterminator="\n", **options)


def write_manifest(folder: Path, command: str, **record: Any) -> None:
    """What it takes to repeat a result. Any `plugins` and `files` go by name and checksum."""
    for kind in ("plugins", "files"):
        if paths := record.pop(kind, ()):
            record[kind] = [{"name": p.name, "sha256": checksum(p.read_bytes())} for p in paths]
    record = {"format_version": FORMAT_VERSION, "command": command, **record}
    with replacing(folder / "manifest.json") as draft:
        draft.write_text(json.dumps(record | {"versions": versions()}, indent=2) + "\n", "utf-8")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}


def other_versions(recorded: dict[str, str]) -> str:
    """Those of the recorded versions that may give other numbers than ours, in words."""
    return " and ".join(
        f"{name} {recorded.get(name, 'of unknown version')} (this is {versions()[name]})"
        for name in SETS_THE_NUMBERS
        if recorded.get(name) != versions()[name]
    )


def _new_draft(parent: Path) -> Path:
    """A draft is named after its process, so that the next one can clear away a killed one's."""
    import psutil

    prefix = f".draft-{platform.node()}-"
    for other in parent.glob(f"{prefix}*"):
        pid = other.stem.removeprefix(prefix)
        if pid.isdecimal() and not psutil.pid_exists(int(pid)):
            shutil.rmtree(other, ignore_errors=True)
    draft = parent / f"{prefix}{os.getpid()}.{uuid.uuid4().hex}"
    draft.mkdir()
    return draft


def _unused(folder: Path) -> Path:
    numbered = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([folder], numbered) if not path.exists())
