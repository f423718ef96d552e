"""One look for every figure and picture. A scheme has one colour and one marker everywhere."""

from typing import Any, NamedTuple

from elicit_weigh.model.aggregation.weights import SCHEMES

INK, GREY = "#1f2937", "#6b7280"
# Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ("#555555", "#E69F00", "#CC79A7", "#0072B2", "#009E73", "#D55E00", "#56B4E9")
MARKERS = "os^DvP*"
SYMBOLS = "●■▲◆▼✚★"


class Look(NamedTuple):
    colour: Any
    marker: str
    symbol: str  # the marker, as text


def look(scheme: str) -> Look:
    """By the scheme's place in the table, so that users' schemes get a look too."""
    place = [*SCHEMES, scheme].index(scheme) % len(COLOURS)
    return Look(COLOURS[place], MARKERS[place], SYMBOLS[place])
