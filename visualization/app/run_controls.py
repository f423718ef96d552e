"""Mesa's Reset, Play and Step, with a speed and a long run."""

import solara
import solara.lab
from mesa.visualization.solara_viz import ModelController
from mesa.visualization.utils import force_update

from elicit_weigh.visualization.app.controls import Values
from elicit_weigh.visualization.app.lab_model import LabModel
from elicit_weigh.visualization.app.widgets import component

PAUSES = {"slow": 1500, "medium": 400, "fast": 50}  # milliseconds between steps
LONG_RUN = 1000


@component
def RunControls(model: solara.Reactive[LabModel], parameters: Values) -> None:
    speed = solara.use_reactive("fast")
    pause = solara.use_reactive(PAUSES[speed.value])
    every_step, threads = solara.use_reactive(1), solara.use_reactive(False)  # Mesa needs reactives

    def run_long() -> None:
        started = model.value
        goal = (started.question + started.finished + LONG_RUN) * started.parameters.rounds - 1
        while started.steps_taken < goal and model.value is started and started.running:
            started.step()
            if (goal - started.steps_taken) % 500 == 0:
                force_update()

    long_run = solara.lab.use_task(run_long, dependencies=None)
    with solara.Div(classes=["run"]):
        ModelController(
            model,
            model_parameters=parameters,
            play_interval=pause,
            render_interval=every_step,
            use_threads=threads,
        )
        solara.Button(
            f"Run {LONG_RUN:,} questions",
            long_run,
            color="primary",
            outlined=True,
            loading=long_run.pending,
            disabled=long_run.pending,
        )
        solara.Select("Speed", list(PAUSES), speed, dense=True)
