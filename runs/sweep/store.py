"""A sweep's folder: its manifest, whose it is, and the work saved so far."""

import json
import sqlite3
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from elicit_weigh.runs.output import FORMAT_VERSION, other_versions

PROGRESS = "progress.sqlite"
FIELDS = {
    "format_version": int,
    "status": str,
    "seed": int,
    "configuration": dict,
    "swept": list,
    "inputs": dict,
}


class Result(NamedTuple):
    setting: int
    panels: range
    scores: str = ""  # rows of panels.csv
    steps: str = ""  # rows of steps.csv
    error: str = ""


class Progress:
    """Finished pieces. SQLite saves each whole or not at all, whatever stops the run."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._next_commit = database, 0.0
        database.execute(
            "CREATE TABLE IF NOT EXISTS pieces"
            " (setting, start, stop, scores, steps, PRIMARY KEY (setting, start))"
        )

    def save(self, done: Result) -> None:
        row = done.setting, done.panels.start, done.panels.stop, done.scores, done.steps
        self._database.execute("INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", row)
        if time.monotonic() > self._next_commit:  # each one waits for the disk
            self._database.commit()
            self._next_commit = time.monotonic() + 0.3

    def missing(self, settings: int, panels: int) -> list[tuple[int, range]]:
        """The panels still to do, as (setting, panels)."""
        gaps, reached = [], defaultdict[int, int](int)
        saved = self._database.execute("SELECT setting, start, stop FROM pieces ORDER BY 1, 2")
        for setting, start, stop in saved:
            if start > reached[setting]:
                gaps.append((setting, range(reached[setting], start)))
            reached[setting] = stop
        return gaps + [
            (s, range(reached[s], panels)) for s in range(settings) if reached[s] < panels
        ]

    def rows(self, table: str, skipped: Collection[int] = ()) -> Iterator[str]:
        """The saved lines of the table `panels` or `steps`, in order."""
        column = {"panels": "scores", "steps": "steps"}[table]
        saved = self._database.execute(
            f"SELECT setting, {column} FROM pieces ORDER BY setting, start"
        )
        return (text for setting, text in saved if setting not in skipped)


@contextmanager
def open_progress(folder: Path) -> Iterator[Progress]:
    try:
        with closing(sqlite3.connect(folder / PROGRESS)) as database:
            try:
                yield Progress(database)
            finally:
                database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot save in {folder} ({error}); is the disk full?") from None
    except sqlite3.DatabaseError:
        raise ValueError(f"{folder / PROGRESS} is damaged: delete it to start afresh") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder. The system releases it even if this process is killed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / ".lock", blocking=False).acquire()
    except filelock.Timeout:
        raise ValueError(f"another sweep is running in {folder}: wait, or change --out") from None
    except (OSError, NotImplementedError) as error:
        cure = "give --out a folder that you can write, on this computer's own disk"
        raise ValueError(f"cannot lock {folder} ({error}): {cure}") from None
    with held:
        yield


def read_folder(folder: Path) -> dict[str, Any]:
    if not (folder / "manifest.json").is_file():
        raise ValueError(f"{folder} is not the folder of a sweep: choose another")
    return read_manifest(folder / "manifest.json")


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        record = {}
    if record.get("command") != "sweep":
        raise ValueError(f"{path} is not the manifest of a sweep: choose another file or folder")
    if isinstance(record.get("format_version"), int) and record["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{path} was written by a newer elicit-weigh: upgrade to read it")
    lost = [name for name, kind in FIELDS.items() if not isinstance(record.get(name), kind)]
    if not lost and not isinstance(record["configuration"].get("parameters"), dict):
        lost = ["parameters"]
    if lost:
        cure = "restore it, or run the sweep's TOML file with a new --out"
        raise ValueError(f"{path} is damaged (it lacks {', '.join(lost)}): {cure}")
    if not isinstance(record.get("versions"), dict):
        record["versions"] = {}
    return record


def note_versions(record: dict[str, Any], place: Path) -> None:
    if others := other_versions(record["versions"]):
        note = f"Note: {place} was made with {others}, so a new run's numbers may differ."
        print(note, file=sys.stderr)
