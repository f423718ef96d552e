"""Whom each scheme listens to: a bar per expert, from the least competent to the most."""

from collections.abc import Mapping

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.visualization.pictures.stage import NARROW, ZEALOT
from elicit_weigh.visualization.pictures.svg import MUTED, Scene, line, picture, tag, text
from elicit_weigh.visualization.style import look

TOP, ROOM, LEAST_ROW, LABEL = 14, 220, 58, 29


def weight_bars(scene: Scene, weights: Mapping[str, Floats]) -> str:
    """Weights sum to 1, and are in the scene's order. Each scheme's row has its own scale."""
    order = np.argsort(scene.competencies, kind="stable")
    n, row = len(order), max(ROOM // len(weights), LEAST_ROW)
    xs, is_zealot = NARROW * (np.arange(n) + 0.5) / n, np.isin(order, list(scene.zealots))
    title = "Weights: a bar for each expert"
    parts, words = [text(0, 14, title, "start", font_weight="bold")], [f"{title}."]
    for place, (scheme, shares) in enumerate(weights.items()):
        top, floor, colour = TOP + row * place, TOP + row * (place + 1), look(scheme).colour
        heights = (row - LABEL) * shares[order] / max(shares.max(), 2 / n)
        for chosen, stroke in ((~is_zealot, colour), (is_zealot, ZEALOT)):
            bars = zip(xs[chosen], heights[chosen], strict=True)
            path = "".join(f"M{x:.1f} {floor}v{-height:.0f}" for x, height in bars)
            parts.append(tag("path", d=path, stroke=stroke, stroke_width=0.8 * NARROW / n))
        largest = f"largest {shares.max():.1%}"
        parts += [
            line(0, floor, NARROW, floor),
            text(0, top + 25, f"{look(scheme).symbol} {scheme}", "start"),
            text(NARROW, top + 25, largest, "end", fill=MUTED),
        ]
        if scene.zealots:
            held = f"zealots {shares[list(scene.zealots)].sum():.0%}"
            parts.append(text(NARROW / 2, top + 25, f"■ {held}", fill=ZEALOT))
            words.append(f"Of {scheme} weights: {held}.")
        better_half = shares[order][n // 2 :].sum()
        words.append(f"With {scheme} weights, the better half has {better_half:.0%}.")
    bottom = TOP + row * len(weights) + 17
    parts += [
        text(0, bottom, "← least competent", "start", fill=MUTED),
        text(NARROW, bottom, "most competent →", "end", fill=MUTED),
    ]
    return picture(NARROW, bottom + 6, " ".join(words), parts)
