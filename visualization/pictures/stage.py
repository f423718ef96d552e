"""The main picture: votes stacked on the probability axis, the truth, and each scheme's pool."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from elicit_weigh.model.aggregation.margins import widened
from elicit_weigh.model.phrases import bin_name, decimals_apart, points, within_its_bin
from elicit_weigh.visualization.pictures.svg import (
    MUTED,
    Pool,
    Scene,
    line,
    picture,
    responsive,
    tag,
    text,
)
from elicit_weigh.visualization.style import INK, look

NARROW, MEDIUM, WIDE = 340, 640, 960
HEIGHT, TOP, LEAST_FOR_VOTES = 300, 42, 150
ZEALOT, TRUE_BIN, DECOY, LEADER = "#dc2626", "#fef3c7", "#ede9fe", "#0f766e"
AXIS, ROW = 200, 20


@lru_cache(maxsize=16)
def bin_colours(n_bins: int) -> list[str]:
    import matplotlib as mpl  # slow to load, and the first picture needs no colours

    colours = mpl.colormaps["viridis"](np.linspace(0, 0.95, n_bins))
    return [mpl.colors.to_hex(colour) for colour in colours]


def responsive_stage(
    scene: Scene, *, beside_network: bool = False, widths: Sequence[int] = (NARROW, MEDIUM, WIDE)
) -> str:
    """HTML that shows the layout that fits. Leaving out the wider ones saves bytes."""
    return responsive(*(stage(scene, beside_network=beside_network, width=w) for w in widths))


def stage(scene: Scene, *, beside_network: bool = False, width: int = WIDE) -> str:
    """Beside a network, the votes have the network's colours."""
    # A narrow picture has no margins for words, so each pool's stand above its bar.
    narrow, m = width < MEDIUM, scene.n_bins
    left, right, row = (14, 20, 31) if narrow else (92, 132, 21)
    height = max(HEIGHT, 26 + row * len(scene.pools) + LEAST_FOR_VOTES)
    axis, span = height - row * len(scene.pools) - 26, width - left - right

    def x(probability: float) -> float:
        return left + span * float(probability)

    def bar(lower: float, upper: float, y: float, fill: str, **style: Any) -> str:
        box = {"x": x(lower), "y": y - 5, "width": max(x(upper) - x(lower), 3.0), "height": 11}
        return tag("rect", rx=2, fill=fill, **box, **style)

    parts = []
    for shaded, fill in ((scene.true_bin, TRUE_BIN), *((k, DECOY) for k in set(scene.decoys))):
        if shaded is not None:
            band = {"x": x(shaded / m), "width": span / m, "y": 20, "height": height - 20}
            parts.append(tag("rect", fill=fill, **band))
    parts.append(line(left, axis, x(1), axis, INK))
    if m <= 100:
        ticks = "".join(f"M{x(k / m):.1f} {axis}v4" for k in range(m + 1))
        parts.append(tag("path", d=ticks, stroke=INK))
    parts += vote_marks(scene, left, span / m, axis, beside_network)
    if (led := scene.leaders_bin) is not None:
        band = {"x": x(led / m), "width": span / m, "y": 20, "height": axis - 20}
        parts.append(tag("rect", fill="none", stroke=LEADER, stroke_dasharray="4 3", **band))
    named = [("decoy", k, "#5b21b6") for k in scene.decoys[:1]]
    named += [] if led is None else [("leader's bin", led, LEADER)]
    for place, (name, k, fill) in enumerate(named):  # beside the bin, since votes pile up in it
        words, anchor = (f"← {name}", "start") if k < m / 2 else (f"{name} →", "end")
        parts.append(text(x((k + (k < m / 2)) / m), 32 + 16 * place, words, anchor, fill=fill))
    labels = m if m <= 6 else 5 if narrow else 10
    for k in range(labels + 1):
        parts.append(text(x(k / labels), axis + 18, f"{k / labels:.0%}", fill=MUTED))
    if not narrow:
        parts.append(text(left - 10, axis - 6, "votes", "end", fill=MUTED))
    if scene.zealots:
        corner = (2, 13, "start") if (scene.truth or 0) > 0.5 else (width - 2, 13, "end")
        across, down, anchor = corner if narrow else (x(1) + 10, axis - 6, "start")
        parts.append(text(across, down, "● zealots", anchor, fill=ZEALOT))

    decimals = _decimals(scene)
    for place, (scheme, pool) in enumerate(scene.pools.items()):
        y, (colour, _, symbol) = axis + 16 + row * (place + 1), look(scheme)
        baseline, name = (y - 8, scheme[:20]) if narrow else (y + 5, scheme[:10])
        ends = "by lot " * bool(pool.tied) + _ends(pool, scene.truth, decimals)
        hollow = [pool.unpushed] if pool.unpushed else [(k / m, (k + 1) / m) for k in pool.tied]
        with_margin = widened(pool.lower, pool.upper, pool.margin)
        weight = 700 if pool.hit and scene.truth is not None else 400
        parts += [
            line(left, y, x(1), y, "#e5e7eb"),
            text(2, baseline, symbol, "start", fill=colour),
            text(18, baseline, name, "start"),
            bar(*with_margin, y, colour, fill_opacity=0.25) if pool.margin else "",
            *(bar(*interval, y, "white", stroke=colour) for interval in hollow),
            bar(pool.lower, pool.upper, y, colour),
            text(width - 2, baseline, ends, "end", font_weight=weight),
        ]
    if scene.truth is not None:
        at = x(scene.truth)
        bars = [axis + 16 + row * (place + 1) for place in range(len(scene.pools))]
        marks = [(y - 7, y + 8) for y in bars] if narrow else [(axis + 24, height)]
        for top, bottom in [(18, 25), (axis - 5, axis + 5), *marks]:
            parts.append(line(at, top, at, bottom, INK, stroke_width=2))
        truth = f"truth {within_its_bin(scene.truth, m, decimals)}"
        parts.append(text(min(max(at, 52), width - 52), 13, truth, font_weight="bold"))
    return picture(width, height, _in_words(scene, decimals), parts)


def votes_in_words(scene: Scene) -> str:
    counts, m = np.bincount(scene.votes, minlength=scene.n_bins), scene.n_bins
    if not counts.any():
        return "Nobody has voted."
    top = int(counts.argmax())
    words = f"Of {counts.sum():,} votes, the bin {bin_name(top, m)} "
    words += f"has {counts[top]:,}, and no bin has more."
    if scene.true_bin is not None:
        words += f" The true bin has {counts[scene.true_bin]:,}."
    return words


def _in_words(scene: Scene, decimals: int) -> str:
    sentences = [votes_in_words(scene)]
    if scene.truth is not None:
        sentences.append(f"The truth is {within_its_bin(scene.truth, scene.n_bins, decimals)}.")
    for scheme, pool in scene.pools.items():
        ends = _ends(pool, scene.truth, decimals).replace(" ✓", ", a hit").replace(" ✗", ", a miss")
        margin = f", with a margin of {points(pool.margin)}" if pool.margin else ""
        sentences.append(f"The {scheme} pool is {ends}{margin}.")
    return " ".join(sentences)


def _decimals(scene: Scene) -> int:
    """Enough to show on which side of the truth every end of every pool lies."""
    if scene.truth is None:
        return 0
    ends = [end for pool in scene.pools.values() for end in (pool.lower, pool.upper)]
    return max(decimals_apart([100 * end, 100 * scene.truth], 0, 3) for end in ends or [0])


def _ends(pool: Pool, truth: float | None, decimals: int) -> str:
    """Where even those decimals cannot show why a pool missed, a sign does."""
    if truth is None:
        return f"{100 * pool.lower:.0f}–{pool.upper:.0%}"
    lower, upper, shown = (
        f"{100 * value:.{decimals}f}" for value in (pool.lower, pool.upper, truth)
    )
    if lower == shown and pool.lower > truth:
        lower = f">{lower}"
    if upper == shown and pool.upper != truth:
        upper = f"{'>' if pool.upper > truth else '<'}{upper}"
    return f"{lower}–{upper}% {'✓' if pool.hit else '✗'}"


def vote_marks(
    scene: Scene, start: float, bin_width: float, axis: float, coloured: bool
) -> list[str]:
    """A dot per expert while dots can be told apart, and bars beyond that."""
    counts = np.bincount(scene.votes, minlength=scene.n_bins)
    zealots = np.bincount(scene.votes[list(scene.zealots)], minlength=scene.n_bins)
    colours = [INK if k == scene.true_bin else "#9ca3af" for k in range(scene.n_bins)]
    if coloured:
        colours = bin_colours(scene.n_bins)
    # The scale follows the usual peak, so that it holds still from one question to the next.
    usual = min(1.35 * scene.competencies.sum(), counts.sum())
    room, peak = axis - TOP, max(int(counts.max()), int(usual))
    across = np.arange(1, 60)
    sizes = np.minimum(bin_width * 0.9 / across, room / np.ceil(peak / across)).clip(max=30)
    size, per_row = float(sizes.max()), int(across[sizes.argmax()])
    dotted = size >= 5
    all_labelled, top = bin_width >= 8 * len(str(counts.max())) + 2, counts.argmax()
    paths: dict[str, str] = defaultdict(str)  # by colour
    labels = []
    for k in np.flatnonzero(counts).tolist():
        count, centre = int(counts[k]), start + (k + 0.5) * bin_width
        tall = size * math.ceil(count / per_row) if dotted else room * count / peak
        left = centre - size * (min(count, per_row) - 1) / 2
        for n, colour in ((count, colours[k]), (int(zealots[k]), ZEALOT)):
            if dotted:
                paths[colour] += _dots(n, per_row, size, left, axis)
            elif n:
                paths[colour] += f"M{centre:.1f} {axis}v{-tall * n / count:.1f}"
        if all_labelled or k == top:
            labels.append(text(centre, axis - tall - 4, count))
    paths[ZEALOT] = paths.pop(ZEALOT, "")  # last, so that they show at the foot of their stack
    thick, cap = (size * 0.86, "round") if dotted else (max(bin_width * 0.85, 1.5), "butt")
    marks = [
        tag("path", d=path, stroke=colour, stroke_width=thick, stroke_linecap=cap)
        for colour, path in paths.items()
        if path
    ]
    return marks + labels


def _dots(count: int, per_row: int, size: float, left: float, axis: float) -> str:
    places = (divmod(dot, per_row) for dot in range(count))
    return "".join(
        f"M{left + column * size:.1f} {axis - (row + 0.5) * size - 1:.1f}h0"
        for row, column in places
    )


def ballot_picture(scene: Scene, names: Sequence[str]) -> str:
    """Each pool stands under the answer that holds its middle."""
    width, height = NARROW / scene.n_bins, AXIS + 28 + ROW * len(scene.pools)
    counts = np.bincount(scene.votes, minlength=scene.n_bins)
    words = [f"{count:,} for {name}." for name, count in zip(names, counts, strict=True)]
    parts = []
    for k, label, fill in (
        (scene.true_bin, "truth", TRUE_BIN),
        *((k, "decoy", DECOY) for k in set(scene.decoys)),
    ):
        if k is not None:
            parts.append(tag("rect", x=k * width, width=width, height=height, fill=fill))
            parts.append(text((k + 0.5) * width, 17, label, font_weight="bold"))
            words.append(f"The {label} is {names[k]}.")
    parts += [line(0, AXIS, NARROW, AXIS, INK), *vote_marks(scene, 0, width, AXIS, False)]
    parts += [text((k + 0.5) * width, AXIS + 18, name) for k, name in enumerate(names)]
    for place, (label, pool) in enumerate(scene.pools.items(), 1):
        chosen = int((pool.lower + pool.upper) / 2 * scene.n_bins)
        marked = f"▲ {label}{' by lot' * bool(pool.tied)} {'✓' if pool.hit else '✗'}"
        parts.append(text((chosen + 0.5) * width, AXIS + 20 + ROW * place, marked, font_weight=700))
        words.append(f"{label.capitalize()}: {names[chosen]}.")
    return picture(NARROW, height, "Votes: " + " ".join(words), parts)
