"""Measure the product beside its yardsticks, and print the tables of docs/performance.md.

python tests/benchmarks/run.py [core] [rivals] [sweeps] [limits] [page] [surface] [room] [hour]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

import mesa
import numpy as np
from baselines import PlainMesaModel
from bench_core import core, rivals
from bench_page import hour_of_play, page_targets
from bench_room import room_targets
from bench_surface import simulated_survey, surface, sweep
from browsing import COMMAND
from measure import duration, header, in_fresh_process, seconds, speed_up, target

from elicit_weigh.model import ElicitationModel, weigh
from elicit_weigh.model.survey.from_files import EXAMPLE


def command(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([COMMAND, *arguments], cwd=folder, capture_output=True, check=True)


def sweeps():
    def batch_run(model, parameters, max_steps):
        return partial(
            mesa.batch_run, model, parameters, max_steps=max_steps, display_progress=False
        )

    means = [0.2, 0.3, 0.4, 0.5]
    times = seconds(
        batch_run(PlainMesaModel, {"n": 2000, "mean": means}, 100),
        batch_run(ElicitationModel, {"n_experts": 2000, "mean_competency": means}, 100),
    )
    speed_up("`mesa.batch_run`, 2,000 experts × 100 steps", *times, 5)
    plan = "panels = {}\nquestions = {}\n[parameters]\nmean_competency = " + str(means)
    sweep(plan.format(1, 1))  # loads the libraries
    times = seconds(
        batch_run(PlainMesaModel, {"mean": means * 50}, 2000),
        partial(sweep, plan.format(50, 2000)),
        repeats=1,
    )
    speed_up(
        "`sweep` against `batch_run`, 200 panels × 2,000 questions, files included", *times, 40
    )
    plain, alone = times[0] / 200, {}
    for length, panels, goal in (("long", 3000, 1.7), ("short", 20, 0.5)):
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
            print(plan.format(panels, 2000), file=file, flush=True)
            times = seconds(
                *(partial(command, "sweep", file.name, "--jobs", j) for j in "12"), repeats=1
            )
        speed_up(f"Two jobs against one, {length} sweep", *times, goal)
        alone[panels * len(means)] = times[0]
    per_panel = np.ptp(list(alone.values())) / np.ptp(list(alone))
    speed_up(
        "`sweep` against `batch_run` per panel, start-up and figures aside", plain, per_panel, 100
    )

    setup = (
        f"import sys; sys.path.append({str(Path(__file__).parent)!r}); from bench_surface import *"
    )
    tiny = "sweep('panels = {}\\nquestions = 5\\n[parameters]\\nn_experts = 7')"
    (_, few), (time, many) = (in_fresh_process(setup, tiny.format(n)) for n in (10_000, 100_000))
    setup += (
        "\nfrom elicit_weigh.model.simulation import simulate_parts"
        "\nfrom elicit_weigh.model.results.summary import score_panel"
        "\np = Parameters.check(n_experts=7)"
    )
    bare = "for s in range(10_000): score_panel(simulate_parts(p, s, 5), p)"
    share = 1 - 10 * in_fresh_process(setup, bare)[0] / time
    target(
        "100,000 tiny runs: bookkeeping",
        f"{share:.0%} of {duration(time)}",
        "under half",
        share < 0.5,
    )
    target(
        "Memory, 10,000 then 100,000 panels",
        f"{few:.0f} then {many:.0f} MB",
        "flat",
        many < 1.1 * few,
    )
    runs = "batch({{'n_experts': 500}}, replications={}, questions=20, progress=False)"
    few, many = (in_fresh_process(setup, runs.format(n))[1] for n in (100, 1000))
    target(
        "Memory of `batch`, 100 then 1,000 runs",
        f"{few:.0f} then {many:.0f} MB",
        "flat",
        many < 1.15 * few,
    )


def limits():
    answers = str(EXAMPLE / "simulated_class.csv")
    tiny = ["run", "--panels", "2", "--questions", "10"], ["guarantee"], ["pool", answers]
    for arguments, goal in [(["--help"], 0.5), *((job, 1.25) for job in tiny), (["paper"], 30)]:
        (time,) = seconds(partial(command, *arguments), repeats=5 if goal < 2 else 1)
        target(f"`elicit-weigh {arguments[0]}`", duration(time), duration(goal), time < goal)
    p = np.random.default_rng(1).uniform(0.05, 0.9, 100_000)
    (time,) = seconds(partial(weigh, "fitted", p, 20))
    target("`fitted` weights, 100,000 experts", duration(time), "1 s", time < 1)
    setup = "import numpy as np; from elicit_weigh.model import *"
    for n in (2000, 20_000):
        time, _ = in_fresh_process(setup, f"win_probability(np.linspace(.02, .08, {n}), 30)")
        target(f"`win_probability`, {n:,} unequal experts", duration(time), "1 s", time < 1)

    with tempfile.TemporaryDirectory() as folder:
        for experts in (100, 1000):
            for name, table in zip("ak", simulated_survey(experts, 1000), strict=True):
                table.to_csv(f"{folder}/{name}{experts}.csv", index=False)
        talk = "network='small_world', influence='majority'"
        files = f"'{folder}/a{{0}}.csv', '{folder}/k{{0}}.csv'"
        jobs = {
            "1,000,000 questions, 2,000 experts": "simulate({}000, 1, n_experts=2000)",
            "100,000 experts of degree 6, `majority`": f"simulate(10, 1, n_experts={{}}00, {talk})",
            "1,000,000 survey answers from CSV": f"pool_survey({files})",
        }
        for case, code in jobs.items():
            (tenth, _), (time, memory) = (
                in_fresh_process(setup, code.format(n)) for n in (100, 1000)
            )
            measured = f"{memory:.0f} MB, {duration(time)}; a tenth of it takes {duration(tenth)}"
            target(case, measured, "1 GB", memory < 1000)


PARTS = {
    "core": core,
    "rivals": rivals,
    "sweeps": sweeps,
    "limits": limits,
    "page": page_targets,
    "surface": surface,
    "room": room_targets,
}

if __name__ == "__main__":
    header("Case", "Measured", "Target", "")
    for part in sys.argv[1:] or PARTS:
        (PARTS | {"hour": hour_of_play})[part]()
