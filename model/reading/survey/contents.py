"""What a column's cells look like, for where its heading tells nothing."""

import numpy as np
import pandas as pd

from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.headings import split_part
from elicit_weigh.model.reading.tables import heading_key, match_key

BAND = r"(?i)(?:[<>≤≥]=?|under|over) ?\d+|\d+ ?\+"
MOST_PARTS = 20


def are_answers(cells: pd.Series, scale: str) -> bool:
    """Whether most cells are probabilities, or were meant to be."""
    typed = parse(cells)
    good = typed.has_sign | (typed.high <= (1 if scale == "fraction" else 100))
    only_ranges = good.any() and not (typed.has_sign | (typed.low == typed.high)).any()
    if only_ranges and cells.str.fullmatch(BAND).any():
        return False  # bands of age or income, such as <20 and 20-29
    n_good = np.count_nonzero(good | (typed.is_date & good.any()))
    n_bad = np.count_nonzero(~typed.blank) - n_good
    return bool(n_good > n_bad or 0 < n_good == n_bad == len(cells) / 2)


def count_rows(cells: pd.Series, heading: str) -> bool:
    """Whole numbers under a blank or #, or 1, 2, 3 and so on under any heading."""
    numbers = np.sort(parse(cells).low)
    if not heading_key(heading):
        return bool((numbers % 1 == 0).all())
    return bool(len(numbers) >= 5 and numbers[0] <= 1 and (np.diff(numbers) == 1).all())


def name_parts(cells: pd.Series) -> bool:
    """Whether they say which estimate each row gives: the lowest, the best or the highest."""
    words = cells.unique()
    if len(words) > MOST_PARTS:
        return False
    said = {split_part(word)[0] for word in words}
    # "Low" and "high" alone could as well be two scenarios, or how sure someone is.
    is_plain = {"low", "high"} <= set(map(match_key, words)) and "probability" not in said
    return {"lower", "upper"} <= said and not is_plain
