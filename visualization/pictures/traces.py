"""KL at each step and the running scores, as they grow."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from elicit_weigh.model.phrases import listed, percent
from elicit_weigh.visualization.pictures.svg import MUTED, line, picture, tag, text
from elicit_weigh.visualization.style import look

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 236, 168, 46, 8, 44, 24
RECENT, MOST_POINTS = 40, 120
TITLES = {
    "kl": "KL at each step",
    "mean_kl": "Mean KL so far",
    "hit_rate": "Hit rate so far",
}


def trace(
    columns: Mapping[str, Sequence[float]],
    schemes: Sequence[str],
    measure: str,
    first_step: int = 0,
) -> str:
    """`kl` over the latest steps, with ∞ marked, or a running mean over all the steps given."""
    count = len(columns["question"])
    if measure == "kl":
        shown = np.arange(max(count - RECENT, 0), count)
    else:
        shown = np.unique(np.linspace(0, count - 1, MOST_POINTS).astype(int))
    values = np.array([[columns[f"{measure}_{s}"][i] for i in shown.tolist()] for s in schemes])
    steps = shown + first_step
    first, last = int(steps[0]), max(int(steps[-1]), int(steps[0]) + 10)
    highest = values.max(initial=0.01, where=np.isfinite(values))
    levels = levels_up_to(highest)
    floor, tall = HEIGHT - BOTTOM, HEIGHT - BOTTOM - TOP
    xs = LEFT + (WIDTH - LEFT - RIGHT) * (steps - first) / (last - first)

    title = TITLES[measure]
    parts = [text(4, 14, title, "start", font_weight="bold")]
    if measure == "mean_kl":
        infinite = max(columns[f"infinite_share_{scheme}"][-1] for scheme in schemes)
        if infinite > 0:
            parts.append(text(4, 30, f"up to {percent(infinite)} were ∞", "start", fill=MUTED))
    for level in levels:
        y = floor - tall * level / levels[-1]
        label = f"{level * 100:.3g}%" if measure == "hit_rate" else f"{level:.3g}"
        parts += [
            line(LEFT, y, WIDTH - RIGHT, y),
            text(LEFT - 6, y + 4, label, "end"),
        ]
    parts += [
        text(LEFT, floor + 18, f"{first:,}", "start"),
        text(WIDTH - RIGHT, floor + 18, f"{last:,}", "end"),
        text((LEFT + WIDTH - RIGHT) / 2, floor + 18, "step", fill=MUTED),
    ]
    for place, (scheme, series) in enumerate(zip(schemes, values, strict=True)):
        colour, _, symbol = look(scheme)
        finite, ys = np.isfinite(series), floor - tall * series / levels[-1]
        moves = np.where(np.append(False, finite[:-1]), "L", "M")  # a gap where KL is infinite
        path = "".join(
            f"{m}{x:.1f} {y:.1f}h0"
            for m, x, y in zip(moves[finite], xs[finite], ys[finite], strict=True)
        )
        parts.append(
            tag(
                "path", d=path, stroke=colour, stroke_width=1.8, stroke_linecap="round", fill="none"
            )
        )
        # Symbols take turns along the lines, so that they show even where lines coincide.
        every = max(len(series) // 12, 1)
        for i in np.flatnonzero(finite)[::-1][place * every :: len(schemes) * every].tolist():
            parts.append(text(float(xs[i]), float(ys[i]) + 4, symbol, fill=colour))
        for x in xs[np.isinf(series)].tolist():
            parts.append(text(x, TOP - 2 - 16 * place / len(schemes), "∞", fill=colour))
    latest = [
        f"{scheme} {_in_words(series[-1], measure)}"
        for scheme, series in zip(schemes, values, strict=True)
    ]
    return picture(WIDTH, HEIGHT, f"{title}. At step {steps[-1]:,}: {listed(latest)}.", parts)


def _in_words(value: float, measure: str) -> str:
    if not np.isfinite(value):
        return "infinite" if value > 0 else "has no value yet"
    return percent(value) if measure == "hit_rate" else f"{value:.3f}"


def levels_up_to(highest: float) -> list[float]:
    """Round numbers for an axis from 0: at most three steps, of 1, 2 or 5 times a power of ten.

    >>> levels_up_to(0.7), levels_up_to(6)
    ([0.0, 0.5, 1.0], [0.0, 2.0, 4.0, 6.0])
    """
    unit = 10.0 ** math.floor(math.log10(highest / 3))
    step = next(unit * size for size in (1, 2, 5, 10) if 3 * unit * size >= highest)
    return [step * k for k in range(math.ceil(highest / step - 1e-9) + 1)]
