"""The text that names a network file and says how to read it, as in class.csv#likes."""

import os
from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    path: Path
    choice: str = ""  # what follows the file's name, with its #


def find_source(text: str | os.PathLike[str], folder: Path = Path()) -> Source | None:
    """The file and the choice, or None if there is no such file.

    A # can be part of either, so the longest start of the text that names a file wins.
    """
    whole = name = os.fspath(text)
    while name:
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path.is_file raises on a long name)
            return Source(folder / name, whole.removeprefix(name))
        name = name.rpartition("#")[0]
    return None
