"""Each expert's belief across the rounds of one question."""

import math

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.visualization.pictures.stage import ZEALOT, bin_colours
from elicit_weigh.visualization.pictures.svg import MUTED, Scene, line, picture, tag, text
from elicit_weigh.visualization.style import INK

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 236, 168, 42, 40, 28, 24
MOST_LINES, MOST_POINTS = 150, 60


def beliefs_picture(scene: Scene, beliefs: Floats, talk_rounds: int) -> str:
    """`beliefs` holds probabilities by (round, expert), for the rounds so far."""
    n_experts, floor, right = beliefs.shape[1], HEIGHT - BOTTOM, WIDTH - RIGHT

    def y(probability: float) -> float:
        return floor - (floor - TOP) * probability

    title = "Beliefs, round by round"
    parts = [text(4, 14, title, "start", font_weight="bold")]
    for level in (0.0, 0.5, 1.0):
        label = text(LEFT - 6, y(level) + 4, f"{level:.0%}", "end")
        parts += [line(LEFT, y(level), right, y(level)), label]
    rounds = np.unique(np.linspace(0, len(beliefs) - 1, MOST_POINTS).astype(int))
    xs = LEFT + (right - LEFT) * rounds / max(talk_rounds, 1)
    colours = bin_colours(scene.n_bins)
    for expert in range(0, n_experts, math.ceil(n_experts / MOST_LINES)):
        points = zip(xs.tolist(), beliefs[rounds, expert].tolist(), strict=True)
        path = "M" + "L".join(f"{x:.0f} {y(belief):.0f}" for x, belief in points) + "h2"
        colour = ZEALOT if expert in scene.zealots else colours[scene.votes[expert]]
        parts.append(tag("path", d=path, stroke=colour, stroke_opacity=0.6, fill="none"))
    if scene.truth is not None:
        level = y(scene.truth)
        parts.append(line(LEFT, level, right, level, INK, stroke_dasharray="4 3"))
        parts.append(text(right + 5, level + 4, "truth", "start"))
    parts += [
        text(LEFT, floor + 18, 0, "start"),
        text((LEFT + right) / 2, floor + 18, "round of talk", fill=MUTED),
        text(right, floor + 18, talk_rounds, "end"),
    ]
    return picture(WIDTH, HEIGHT, f"{title}. {_in_words(beliefs)}", parts)


def _in_words(beliefs: Floats) -> str:
    first, last = (f"from {row.min():.0%} to {row.max():.0%}" for row in beliefs[[0, -1]])
    words = f"Before anyone talks, they range {first}."
    return f"{words} After round {len(beliefs) - 1}, {last}." if len(beliefs) > 1 else words
