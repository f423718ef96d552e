"""`elicit-weigh sweep`: do what is not saved yet, then write the results."""

import json
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from elicit_weigh.model.networks import describe_graph
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import resolve_seed
from elicit_weigh.runs import output
from elicit_weigh.runs.sweep import store
from elicit_weigh.runs.sweep.plan import Plan, View
from elicit_weigh.runs.sweep.report import present
from elicit_weigh.runs.sweep.work import Work, pieces
from elicit_weigh.runs.workers import run_tasks
from elicit_weigh.visualization.figures.sweep import describe


def run_sweep(
    plan: Plan, out: Path, view: View, engine: str, jobs: int, scheduler: str | None
) -> int:
    """Return the number of settings that failed."""
    _earlier_run(plan, out)  # before locking, which would touch a stranger's folder
    with store.locked(out):
        earlier = _earlier_run(plan, out)
        failures: dict[int, str] = {}
        plan.configuration["seed"] = earlier.get("seed", resolve_seed(plan.configuration["seed"]))
        if _is_complete(earlier, plan, out):
            print(f"This sweep is complete already, in {out}.")
            store.note_versions(earlier, out)
            _copy_inputs(plan, out)
            present(plan, out, view, keep=True)
        else:
            if earlier and (others := output.other_versions(earlier["versions"])):
                raise ValueError(
                    f"{out} was begun with {others}, and numbers from two versions must not "
                    "mix: finish it with that version, or change --out to start afresh"
                )
            failures = _finish(plan, out, engine, jobs, scheduler)
            if len(failures) < len(plan.settings):
                present(plan, out, view, keep=False)
    for setting, error in sorted(failures.items()):
        print(f"Failed: {describe(plan.labels(setting))}: {error}", file=sys.stderr)
    output.announce(out)
    return len(failures)


def _finish(plan: Plan, out: Path, engine: str, jobs: int, scheduler: str | None) -> dict[int, str]:
    """Do the work that is not saved yet and write its tables. Return each failure's cause."""
    _write_manifest(plan, out, "running", {})
    _copy_inputs(plan, out)
    seed, questions = plan.configuration["seed"], plan.configuration["questions"]
    work = Work(seed, questions, engine, plan.tables)
    try:
        with store.open_progress(out) as progress:
            failures = _do_missing(plan, work, progress, jobs, scheduler)
            if len(failures) < len(plan.settings):
                for name, columns in work.tables.items():
                    _write_table(out / f"{name}.csv", columns, progress.rows(name, failures))
    except (KeyboardInterrupt, OSError):
        print("Finished work is saved: the same command carries on.", file=sys.stderr)
        raise
    _write_manifest(plan, out, "failed" if failures else "complete", failures)
    if not failures:
        (out / store.PROGRESS).unlink()
    return failures


def _do_missing(
    plan: Plan, work: Work, progress: store.Progress, jobs: int, scheduler: str | None
) -> dict[int, str]:
    settings, panels = plan.settings, plan.configuration["panels"]
    missing = progress.missing(len(settings), panels)
    saved = len(settings) * panels - sum(len(gap) for _, gap in missing)
    for graph in {id(s.network): s.network for s in settings}.values():
        if not isinstance(graph, str):
            print(f"Read {graph.name}: {describe_graph(graph)}.")
    print(f"Running {plan.describe()}; {saved:,} panels saved already.", file=sys.stderr)

    failures: dict[int, str] = {}
    wanted = (piece for piece in pieces(plan, missing) if piece.labels["setting"] not in failures)
    bar = tqdm(total=len(settings) * panels, initial=saved, unit=" panels", leave=False)
    with closing(run_tasks(work, wanted, jobs, scheduler)) as finished, bar:
        for outcome in finished:
            if outcome.error:
                failures[outcome.setting] = outcome.error
            else:
                progress.save(outcome)
            bar.update(len(outcome.panels))
    return failures


def _earlier_run(plan: Plan, out: Path) -> dict[str, Any]:
    """The manifest of this same sweep in the folder, if any. Anything else there is refused."""
    if not output.holds_something(out):
        return {}
    earlier = store.read_folder(out)
    # A parameter that is newer than the folder had its default there.
    had = {"baseline": {}} | earlier["configuration"]
    had["parameters"] = Parameters().plain() | had["parameters"]
    wanted = json.loads(json.dumps(plan.configuration))
    if wanted["seed"] is None:
        wanted["seed"] = earlier["seed"]
    differences = [key for key, value in wanted.items() if had.get(key) != value and key != "score"]
    # The order of the swept names numbers the settings, and a later plugin overrides an earlier.
    if not differences and earlier["swept"] != plan.swept:
        differences.append("order of parameters")
    if list(earlier["inputs"].items()) != list(plan.fingerprints.items()):
        differences.append("plugins or network files")
    if differences:
        raise ValueError(
            f"{out} holds another experiment (other {' and '.join(differences)}): change --out"
        )
    return earlier


def _is_complete(earlier: dict[str, Any], plan: Plan, out: Path) -> bool:
    """Whether the work is done. A summary or a figure can be made again without any."""
    if earlier.get("status") != "complete":
        return False
    lost = [f"{name}.csv" for name in plan.tables if not (out / f"{name}.csv").exists()]
    if lost:
        print(f"{out} has lost {' and '.join(lost)}, so the whole sweep must run again.")
    return not lost


def _write_table(path: Path, columns: list[str], lines: Iterable[str]) -> None:
    """As a stream, so that memory does not grow with the panels."""
    with output.replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(",".join(columns) + "\n")
        file.writelines(lines)


def _copy_inputs(plan: Plan, out: Path) -> None:
    for name, content in plan.inputs.items():
        if not (out / name).exists():
            with output.replacing(out / name) as draft:
                draft.write_bytes(content)


def _write_manifest(plan: Plan, out: Path, status: str, failures: dict[int, str]) -> None:
    output.write_manifest(
        out,
        "sweep",
        status=status,
        seed=plan.configuration["seed"],
        configuration=plan.configuration,
        swept=plan.swept,
        inputs=plan.fingerprints,
        columns=plan.tables,
        failures=[plan.labels(s) | {"error": error} for s, error in sorted(failures.items())],
    )
