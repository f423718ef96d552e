"""Building, stepping and `simulate`, side by side with the yardsticks."""

from functools import partial

import numpy as np
import test_baselines
from baselines import PlainMesaModel, numpy_script
from bench_surface import steps
from measure import row, seconds, speed_up, target

from elicit_weigh.agents import Expert
from elicit_weigh.model import RULES, ElicitationModel, simulate


class Subclass(Expert):
    def observe(self):
        return super().observe()


OPTIONS = {
    "`learned` weights": {"knowledge": "learned"},
    "weights by `agreement`": {"knowledge": "agreement"},
    "`median`": {"rule": "median"},
    "`extremised`, still learning": {"rule": "extremised"},
    "every expert a subclass": {"experts": {Subclass: 200}},
}


def per_step(case, plain, ours, count, goal):
    times = seconds(partial(steps, plain, count), partial(steps, ours, count))
    speed_up(case, *np.divide(times, count), goal)


def core():
    test_baselines.test_mean_kl_agrees_with_the_numpy_script()
    test_baselines.test_mean_kl_agrees_with_the_plain_mesa_model(talk_rounds=1)
    for n, goal in ((200, 2), (700, 2), (2000, 2), (20_000, 2)):
        questions = 10_000_000 // (n + 100)
        ours = partial(simulate, questions, 1, n_experts=n)
        times = seconds(partial(numpy_script, questions, n), ours)
        speed_up(f"`simulate` against `numpy_script`, {n:,} experts", *times, goal)
    for n, goal in ((9, 0.5), (30, 0.5), (200, 0.5), (2000, 20), (20_000, 50)):
        case, count = f"`step()` against `PlainMesaModel`, {n:,} experts", 30 if n > 2000 else 200
        per_step(case, PlainMesaModel(n), ElicitationModel(1, n_experts=n), count, goal)
    plain, ours = PlainMesaModel(200), ElicitationModel(1)
    times = seconds(
        partial(steps, plain, 200), lambda: [(ours.step(), ours.row) for _ in range(200)]
    )
    speed_up("`step()` at 200 experts, reading the row each time", *np.divide(times, 200), 0.5)
    for name, option in OPTIONS.items():
        per_step(f"`step()` at 200 experts, {name}", plain, ElicitationModel(1, **option), 100, 0.5)
    ours = ElicitationModel(1, n_experts=2000, network="small_world")
    plain = PlainMesaModel(2000, graph=ours.graph, talk_rounds=5)
    per_step("`copy` step on a small world, 2,000 experts", plain, ours, 120, 10)
    for n in (200, 20_000):
        times = seconds(partial(PlainMesaModel, n), partial(ElicitationModel, 1, n_experts=n))
        row(f"Building a model of {n:,}", f"{times[0] / times[1]:.1f}×", "", "")
    for n in (7, 200, 20_000):
        jobs = (partial(simulate, 5_000_000 // (n + 100), 1, n_experts=n, rule=r) for r in RULES)
        times = dict(zip(RULES, seconds(*jobs, repeats=3), strict=True))
        slowest = max(times, key=times.get)
        ratio = times[slowest] / times["linear"]
        case = f"Slowest rule against linear, {n:,} experts"
        target(case, f"{ratio:.1f}× ({slowest})", "5× at most", ratio <= 5)


def rivals():
    """NDlib visits as many experts in an iteration as we do in a round. Needs the `bench` extra."""
    from ndlib.models.ModelConfig import Configuration
    from ndlib.models.opinions import HKModel

    talk = {"network": "small_world", "influence": "average", "open_mindedness": 0.2}
    ours = ElicitationModel(1, n_experts=2000, talk_rounds=1000, **talk)
    theirs, configuration = HKModel(ours.graph), Configuration()
    configuration.add_model_parameter("epsilon", 0.4)  # its opinions run from −1 to 1
    theirs.set_initial_status(configuration)
    theirs.iteration()  # the first only reports the start
    times = seconds(lambda: [theirs.iteration() for _ in range(10)], partial(steps, ours, 10))
    case = "A bounded-confidence round against NDlib's `HKModel`, 2,000 experts"
    speed_up(case, *np.divide(times, 10), 30)
