"""Numbers as people type them, and refusals in the page's words."""

import math
import re
from typing import Any

from elicit_weigh.model.checks import as_number, refusal
from elicit_weigh.model.declarations import fields
from elicit_weigh.model.reading.numbers import GROUPED, read_number


def typed_number(text: str, *, whole: bool) -> Any:
    """Anything that is no number stays as it is, for the checks to refuse.

    >>> [typed_number(text, whole=True) for text in ("1,000", " 2 000", "", "many")]
    [1000, 2000, None, 'many']
    >>> [typed_number(text, whole=False) for text in ("0,35", "0,350", "35%", ".5", "1e-3")]
    [0.35, 0.35, 0.35, 0.5, 0.001]
    """
    text = " ".join(text.split())
    if GROUPED.fullmatch(text):
        return int(re.sub("[, ]", "", text))
    if whole and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):  # one, or a German thousand?
        raise ValueError(f"“{text}” could mean two things: type it without the point")
    if not whole and not math.isnan(number := read_number(text)):
        return number
    return as_number(text or None)


def typed_shares(text: str) -> list[float]:
    """Numbers apart by commas, semicolons or spaces. A comma after a lone 0 is a decimal mark.

    >>> [typed_shares(text) for text in ("90%, 60 %", "0,1", "0,9; 0,6", "1.0,0.0,0.5", "0, 1")]
    [[0.9, 0.6], [0.1], [0.9, 0.6], [1.0, 0.0, 0.5], [0.0, 1.0]]
    """
    text = re.sub(r"(?<![\d.])0,(?=\d+(?![\d.]))", "0.", text.replace(" %", "%"))
    parts = re.findall(r"[^\s,;\[\]]+", text)
    if bad := [part for part in parts if not 0 <= read_number(part) <= 1]:
        raise ValueError(refusal("competencies", "like 0.9, 0.6 or 90%, 60%", bad[0]))
    return list(map(read_number, parts))


def in_labels(error: ValueError) -> str:
    """A refusal as a sentence that starts with the control's label, not the parameter's name.

    >>> in_labels(ValueError("n_bins must be a whole number from 2 to 1,000, not 'ten'"))
    '“Bins” must be a whole number from 2 to 1,000, not “ten”.'
    """
    name, _, rest = str(error).partition(" ")
    field = fields().get(name)
    words = f"“{field.title}” {rest}" if field else str(error)
    words = re.sub(r"not '(.*)'", r"not “\1”", words).replace("not None", "not empty")
    if field or name in ("the", "this", "it"):
        words = words[0].upper() + words[1:]
    return words + "."
