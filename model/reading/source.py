"""The text that names a network file and says how to read it, as in class.csv#likes."""

import os
from pathlib import Path
from typing import NamedTuple

from elicit_weigh.model.reading.cures import Cure, Options, quoted

LAYOUTS = {"edges": "an edge list", "matrix": "a matrix", "nominations": "a nomination list"}
HEADERS = {"header": True, "no-header": False}
WORDS = (*LAYOUTS, *HEADERS, "unweighted", "reversed", "undirected", "spaces", "skip-bad-cells")


class NetworkFile(NamedTuple):
    path: Path
    corrections: str = ""  # what follows the file's name, with its #


def find_source(text: str | os.PathLike[str], folder: Path = Path()) -> NetworkFile | None:
    """The file and its corrections, or None if there is no such file.

    A # can be part of either, so the longest start of the text that names a file wins.
    """
    whole = name = os.fspath(text)
    while name:
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path.is_file raises on a long name)
            return NetworkFile(folder / name, whole.removeprefix(name))
        name = name.rpartition("#")[0]
    return None


class NetworkCorrections:
    """The corrections that follow a file's name."""

    def __init__(self, corrections: str) -> None:
        given = dict.fromkeys(word.strip() for word in corrections.split("#") if word.strip())
        self.words = {word.lower() for word in given} & set(WORDS)
        self.columns: list[str] = []  # those that hold the ties
        named: dict[str, list[str]] = {"sheet": [], "from": [], "to": []}
        for word in given:
            name, equals, value = word.partition("=")
            if equals and name.lower() in named:
                named[name.lower()] += [value] if value else []
            elif word.lower() not in WORDS:
                self.columns.append(word)
        self.layout = _only([word for word in LAYOUTS if word in self.words])
        self.header = HEADERS.get(_only([word for word in HEADERS if word in self.words]) or "")
        self.sheet, self.listener, self.heard = _only(named["sheet"]), named["from"], named["to"]
        _only(self.listener)
        _only(["unweighted", *self.columns] if "unweighted" in self.words else [])


def cure(when: str, *words: str) -> Cure:
    return Cure(when, dict.fromkeys(words, True))


def with_corrections(source: str, options: Options) -> str:
    """The whole text to give as the network, which is the same in a command, Python and TOML."""
    options = {"skip-bad-cells" if k == "skip_bad_cells" else k: v for k, v in options.items()}
    words = [name if value is True else f"{name}={value}" for name, value in options.items()]
    return quoted("#".join([source, *words]))


def _only(words: list[str]) -> str | None:
    if len(words) > 1:
        raise ValueError(f"the corrections {words[0]} and {words[1]} contradict each other")
    return words[0] if words else None
