"""A little SVG. Matplotlib takes about 100 ms a picture: too slow for those that move."""

import math
from html import escape
from pathlib import Path
from typing import Any

from elicit_weigh.visualization.style import INK, look

RULE = "#d1d5db"
MUTED = "#4b5563"
CSS = Path(__file__).with_name("pictures.css").read_text(encoding="utf-8")  # for `responsive`


def tag(name: str, content: str = "", /, **attributes: Any) -> str:
    """An element. `content` must be markup already; underscores in names become hyphens."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="'
        + (f'{value:.4g}"' if isinstance(value, float) else f'{escape(str(value))}"')
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>"


def text(x: float, y: float, words: Any, anchor: str = "middle", **attributes: Any) -> str:
    return tag("text", escape(str(words)), x=x, y=y, text_anchor=anchor, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **attributes: Any) -> str:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)


def marked(scheme: str) -> str:
    """HTML for a scheme's name, after its symbol."""
    colour, _, symbol = look(scheme)
    return f"{tag('span', symbol, style=f'color: {colour}')} {escape(scheme)}"


def levels_up_to(highest: float) -> list[float]:
    """Round numbers for an axis from 0: at most three steps, of 1, 2 or 5 times a power of ten.

    >>> levels_up_to(0.7), levels_up_to(6)
    ([0.0, 0.5, 1.0], [0.0, 2.0, 4.0, 6.0])
    """
    unit = 10.0 ** math.floor(math.log10(highest / 3))
    step = next(unit * size for size in (1, 2, 5, 10) if 3 * unit * size >= highest)
    return [step * k for k in range(math.ceil(highest / step - 1e-9) + 1)]


def picture(width: int, height: int, description: str, parts: list[str]) -> str:
    """The description is what a reader is told who cannot see it."""
    return tag(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=description,
        font_family="Roboto, sans-serif",
        font_size=14,
        fill=INK,
    )


def responsive(*layouts: str) -> str:
    """HTML for one picture, from its only layout or from its narrow, medium and wide ones."""
    return tag("div", "".join(layouts), class_="picture")
