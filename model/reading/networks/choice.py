"""The corrections that follow a file's name, and the question that asks for one."""

import re
import shlex
from dataclasses import dataclass
from typing import Self

LAYOUTS = {"edges": "an edge list", "matrix": "a matrix", "nominations": "a nomination list"}
HEADERS = {"header": True, "no-header": False}
WORDS = (*LAYOUTS, *HEADERS, "unweighted", "reversed", "undirected")


@dataclass
class Choice:
    typed: str  # the whole source, which a question repeats
    layout: str | None
    header: bool | None
    listener: str | None
    heard: list[str]
    columns: list[str]  # those that hold the ties
    unweighted: bool
    reversed: bool
    undirected: bool

    @classmethod
    def parse(cls, typed: str, corrections: str) -> Self:
        given = dict.fromkeys(word.strip() for word in corrections.split("#") if word.strip())
        words = {word.lower() for word in given}
        ends = [word for word in given if word.lower().startswith(("from=", "to="))]
        columns = [word for word in given if word.lower() not in WORDS and word not in ends]
        listener = _only([word for word in ends if word.lower().startswith("from=")])
        if "unweighted" in words:
            _only(["unweighted", *columns])
        return cls(
            typed,
            layout=_only([word for word in LAYOUTS if word in words]),
            header=HEADERS.get(_only([word for word in HEADERS if word in words]) or ""),
            listener=listener and listener.partition("=")[2],
            heard=[word.partition("=")[2] for word in ends if word != listener],
            columns=columns,
            unweighted="unweighted" in words,
            reversed="reversed" in words,
            undirected="undirected" in words,
        )

    @property
    def names_columns(self) -> bool:
        return bool(self.listener or self.heard or self.columns)

    def question(self, cause: str, answers: dict[str, str]) -> ValueError:
        """An error that offers each correction, ready to paste, beside what it means."""
        values = [_quoted(self.typed + correction) for correction in answers]
        width = max(map(len, values))
        lines = [
            f"  --network {value:{width}}  {meaning}"
            for value, meaning in zip(values, answers.values(), strict=True)
        ]
        return ValueError("\n".join([f"{cause}. Say which you mean:", *lines]))


def _only(words: list[str]) -> str | None:
    if len(words) > 1:
        raise ValueError(f"#{words[0]} and #{words[1]} contradict each other: keep one")
    return words[0] if words else None


def _quoted(text: str) -> str:
    """Double quotes work in every shell, but leave some signs their power."""
    return shlex.quote(text) if re.search(r'["$`!]', text) else f'"{text}"'
