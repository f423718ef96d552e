"""A little SVG, and the scene that it draws. Matplotlib is too slow for pictures that move."""

from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.visualization.style import INK, look

RULE = "#d1d5db"
MUTED = "#4b5563"
CSS = Path(__file__).with_name("pictures.css").read_text(encoding="utf-8")  # for `responsive`


class Pool(NamedTuple):
    lower: float
    upper: float
    hit: bool
    margin: float = 0
    tied: tuple[int, ...] = ()  # the bins among which the lot chose
    unpushed: tuple[float, float] | None = None  # the average that was extremised


class Scene(NamedTuple):
    """Arrays have a value per expert, in the order of the network's nodes if there is one."""

    n_bins: int
    votes: Ints
    competencies: Floats
    truth: float | None  # None until it is revealed
    true_bin: int | None
    pools: dict[str, Pool]  # by scheme
    zealots: frozenset[int] = frozenset()  # their places in the arrays
    decoys: tuple[int, ...] = ()  # the wrong bin of each source that misleads
    leaders_bin: int | None = None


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
