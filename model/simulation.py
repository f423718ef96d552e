"""Many questions at once: the Mesa model's rows, without stepping it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import slices
from elicit_weigh.model.checks import check_whole
from elicit_weigh.model.engine import STEPS_PER_PART, Engine
from elicit_weigh.model.history import Columns, Scoreboard
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import resolve_seed

MAX_STEPS = 10_000_000


def simulate(
    questions: int = 1000, rng: Any = None, block_size: int | None = None, **parameters: Any
) -> pd.DataFrame:
    """The rows that `ElicitationModel(rng, **parameters)` records over that many questions.

    `block_size`, the number of questions in hand at once, changes only speed and memory.
    The seed is in the table's `attrs`.

    >>> simulate(100, rng=1, n_experts=40).shape
    (100, 31)
    """
    seed, setting = resolve_seed(rng), Parameters.check(**parameters)
    questions = check_questions(questions, setting)
    if block_size is not None:
        block_size = check_whole("block_size", block_size, 1, MAX_STEPS)
    (columns,) = simulate_parts(setting, seed, questions, MAX_STEPS, block_size)
    table = pd.DataFrame(columns, copy=False)
    table.attrs["seed"] = seed
    return table


def check_questions(questions: Any, parameters: Parameters) -> int:
    return check_whole("questions", questions, 1, MAX_STEPS // parameters.rounds)


def simulate_parts(
    parameters: Parameters,
    seed: int,
    questions: int,
    steps_per_part: int = STEPS_PER_PART,
    block_size: int | None = None,
) -> Iterator[Columns]:
    """`simulate` as plain arrays, some whole questions at a time, so that memory stays flat."""
    if parameters.experts:  # subclasses of Expert act one question at a time
        yield from step_parts(parameters, seed, questions, steps_per_part)
        return
    engine = Engine(parameters, seed)
    scoreboard = Scoreboard(parameters, engine.ask_seed_questions())
    for part in slices(questions, steps_per_part // parameters.rounds):
        yield scoreboard.score(*engine.answer(part.stop - part.start, block_size))


def step_parts(
    parameters: Parameters, seed: int, questions: int, steps_per_part: int = STEPS_PER_PART
) -> Iterator[Columns]:
    """The same parts, by stepping the Mesa model."""
    from elicit_weigh.model.elicitation import ElicitationModel  # Mesa is slow to load

    model = ElicitationModel(seed, **dict(parameters))
    for part in slices(questions, steps_per_part // parameters.rounds):
        model.finish_questions(part.stop)
        columns = {name: np.array(values) for name, values in model.history.columns().items()}
        model.history.forget(len(columns["question"]))
        yield columns
