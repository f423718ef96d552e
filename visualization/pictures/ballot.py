"""Votes among answers that have names, such as innocent and guilty."""

from collections.abc import Sequence

import numpy as np

from elicit_weigh.visualization.pictures.scene import Scene
from elicit_weigh.visualization.pictures.stage import DECOY, NARROW, TRUE_BIN, vote_marks
from elicit_weigh.visualization.pictures.svg import line, picture, tag, text
from elicit_weigh.visualization.style import INK

AXIS, ROW = 200, 20


def ballot_picture(scene: Scene, names: Sequence[str]) -> str:
    """Each pool stands under the answer that holds its middle."""
    width, height = NARROW / scene.n_bins, AXIS + 28 + ROW * len(scene.pools)
    counts = np.bincount(scene.votes, minlength=scene.n_bins)
    words = [f"{count:,} for {name}." for name, count in zip(names, counts, strict=True)]
    parts = []
    for k, label, fill in ((scene.true_bin, "truth", TRUE_BIN), (scene.decoy, "decoy", DECOY)):
        if k is not None:
            parts.append(tag("rect", x=k * width, width=width, height=height, fill=fill))
            parts.append(text((k + 0.5) * width, 17, label, font_weight="bold"))
            words.append(f"The {label} is {names[k]}.")
    parts += [line(0, AXIS, NARROW, AXIS, INK), *vote_marks(scene, 0, width, AXIS, False)]
    parts += [text((k + 0.5) * width, AXIS + 18, name) for k, name in enumerate(names)]
    for place, (label, pool) in enumerate(scene.pools.items(), 1):
        chosen = int((pool.lower + pool.upper) / 2 * scene.n_bins)
        marked = f"▲ {label} {'✓' if pool.hit else '✗'}"
        parts.append(text((chosen + 0.5) * width, AXIS + 20 + ROW * place, marked, font_weight=700))
        words.append(f"{label.capitalize()}: {names[chosen]}.")
    return picture(NARROW, height, "Votes: " + " ".join(words), parts)
