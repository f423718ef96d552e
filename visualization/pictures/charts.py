"""Small charts of a run: its scores by step, beliefs by round, and each expert's weight."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.phrases import listed, percent
from elicit_weigh.visualization.pictures.stage import NARROW, ZEALOT, bin_colours
from elicit_weigh.visualization.pictures.svg import MUTED, Scene, line, picture, tag, text
from elicit_weigh.visualization.style import INK, look

WIDTH, HEIGHT, LEFT, FLOOR = 236, 168, 46, 144
RECENT, MOST_POINTS, MOST_LINES = 40, 120, 150
TOP, ALL_ROWS, LEAST_ROW, LABEL = 14, 220, 58, 29  # of the weights
TITLES = {"kl": "KL at each step", "mean_kl": "Mean KL so far", "hit_rate": "Hit rate so far"}


def trace(
    columns: Mapping[str, Sequence[float]], schemes: Sequence[str], measure: str, first_step: int
) -> str:
    """`kl` over the latest steps, with ∞ marked, or a running mean over all the steps given."""
    count, top, right = len(columns["question"]), 44, WIDTH - 8
    shown = np.arange(count)[-RECENT:] if measure == "kl" else _some(count, MOST_POINTS)
    values = np.array([[columns[f"{measure}_{s}"][i] for i in shown.tolist()] for s in schemes])
    steps = shown + first_step
    first, last = int(steps[0]), max(int(steps[-1]), int(steps[0]) + 10)
    levels = levels_up_to(values.max(initial=0.01, where=np.isfinite(values)))
    xs = LEFT + (right - LEFT) * (steps - first) / (last - first)

    labels = [f"{100 * y:.3g}%" if measure == "hit_rate" else f"{y:.3g}" for y in levels]
    parts = _axes(TITLES[measure], labels, (first, "step", last), top, right)
    infinite = max(columns[f"infinite_share_{scheme}"][-1] for scheme in schemes)
    if measure == "mean_kl" and infinite > 0:
        parts.append(text(4, 30, f"up to {percent(infinite)} were ∞", "start", fill=MUTED))
    for place, (scheme, series) in enumerate(zip(schemes, values, strict=True)):
        colour, _, symbol = look(scheme)
        finite, ys = np.isfinite(series), FLOOR - (FLOOR - top) * series / levels[-1]
        moves = np.where(np.append(False, finite[:-1]), "L", "M")  # a gap where KL is infinite
        path = "".join(f"{moves[i]}{xs[i]:.1f} {ys[i]:.1f}h0" for i in np.flatnonzero(finite))
        pen = {"stroke": colour, "stroke_width": 1.8, "stroke_linecap": "round"}
        parts.append(tag("path", d=path, **pen, fill="none"))
        # Symbols take turns along the lines, so that they show even where lines coincide.
        every = max(len(series) // 12, 1)
        for i in np.flatnonzero(finite)[::-1][place * every :: len(schemes) * every].tolist():
            parts.append(text(float(xs[i]), float(ys[i]) + 4, symbol, fill=colour))
        for x in xs[np.isinf(series)].tolist():
            parts.append(text(x, top - 2 - 16 * place / len(schemes), "∞", fill=colour))
    latest = [f"{scheme} {_in_words(values[i, -1], measure)}" for i, scheme in enumerate(schemes)]
    words = f"{TITLES[measure]}. At step {steps[-1]:,}: {listed(latest)}."
    return picture(WIDTH, HEIGHT, words, parts)


def beliefs_picture(scene: Scene, beliefs: Floats, talk_rounds: int) -> str:
    """`beliefs` holds probabilities by (round, expert), for the rounds so far."""
    title, top, right = "Beliefs, round by round", 28, WIDTH - 40
    parts = _axes(title, ["0%", "50%", "100%"], (0, "round of talk", talk_rounds), top, right)
    rounds, colours = _some(len(beliefs), MOST_POINTS // 2), bin_colours(scene.n_bins)
    xs = (LEFT + (right - LEFT) * rounds / max(talk_rounds, 1)).tolist()
    for expert in _some(len(scene.votes), MOST_LINES).tolist():
        ys = (FLOOR - (FLOOR - top) * beliefs[rounds, expert]).tolist()
        path = "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in zip(xs, ys, strict=True)) + "h2"
        colour = ZEALOT if expert in scene.zealots else colours[scene.votes[expert]]
        parts.append(tag("path", d=path, stroke=colour, stroke_opacity=0.6, fill="none"))
    if scene.truth is not None:
        level = FLOOR - (FLOOR - top) * scene.truth
        parts.append(line(LEFT, level, right, level, INK, stroke_dasharray="4 3"))
        parts.append(text(right + 5, level + 4, "truth", "start"))
    first, last = (f"from {row.min():.0%} to {row.max():.0%}" for row in beliefs[[0, -1]])
    words = f"{title}. Before anyone talks, they range {first}."
    words += f" After round {len(beliefs) - 1}, {last}." if len(beliefs) > 1 else ""
    return picture(WIDTH, HEIGHT, words, parts)


def weight_bars(scene: Scene, weights: Mapping[str, Floats]) -> str:
    """Weights sum to 1, and are in the scene's order. Each scheme's row has its own scale."""
    order = np.argsort(scene.competencies, kind="stable")
    n, row = len(order), max(ALL_ROWS // len(weights), LEAST_ROW)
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


def _axes(
    title: str, levels: Sequence[str], across: tuple[int, str, int], top: int, right: int
) -> list[str]:
    """Evenly spaced `levels` up the side, and the first value, a name and the last `across`."""
    parts = [text(4, 14, title, "start", font_weight="bold")]
    for level, y in zip(levels, np.linspace(FLOOR, top, len(levels)).tolist(), strict=True):
        parts += [line(LEFT, y, right, y), text(LEFT - 6, y + 4, level, "end")]
    first, name, last = across
    parts.append(text(LEFT, FLOOR + 18, f"{first:,}", "start"))
    parts.append(text((LEFT + right) / 2, FLOOR + 18, name, fill=MUTED))
    return [*parts, text(right, FLOOR + 18, f"{last:,}", "end")]


def _some(count: int, most: int) -> Ints:
    """Up to so many evenly spaced places, with the first and the last."""
    return np.unique(np.linspace(0, count - 1, most).astype(int))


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
