"""Reset, Play, Step and a long run.

The browser asks for a step only as it draws the last one. So Play slows to what the machine
can draw, and no thread is left to outlive Pause or the visitor.
"""

import logging
import time
from typing import Any

import solara

from elicit_weigh.visualization.app.widgets import Problem, component, vue
from elicit_weigh.visualization.lab_model import LabModel

LONG_RUN = 1000  # questions
SECONDS_PER_FRAME = 0.25  # of a long run

_answered = solara.reactive(0)  # the number of the visitor's latest request


def follow_steps() -> None:
    """Call this in a component that shows the model, to have it drawn again after each step."""
    _answered.get()


@vue("run_controls.vue")
def _Buttons(status: dict[str, Any], long_run: int, speed: str, event_request: Any) -> None: ...


@component
def RunControls(model: solara.Reactive[LabModel]) -> None:
    """Reset puts a new model in `model`. Play carries on when the model is replaced."""
    broken, set_broken = solara.use_state((None, ""))  # a model that failed, and why
    shown = model.value
    problem = broken[1] if broken[0] is shown else ""

    def answer(request: dict[str, Any]) -> None:
        try:
            if request["action"] == "reset":
                model.value = shown.restarted()
            elif request["action"] == "step":
                shown.step()
            elif request["action"] == "run" and request["model"] == str(id(shown)):
                _run_a_while(shown, request["goal"])
        except Exception as error:  # a plugin's code can raise anything
            logging.getLogger(__name__).exception("The model stopped")
            set_broken((shown, f"The model stopped: {error}. Reset it, or change the setting."))
        _answered.value = request["number"]

    status = {
        "answered": _answered.value,
        "model": str(id(shown)),
        "finished": shown.question + shown.finished,
        "stopped": bool(problem) or not shown.running,
    }
    with solara.Div():
        _Buttons(status=status, long_run=LONG_RUN, speed="fast", event_request=answer)
        if problem:
            Problem(problem)


def _run_a_while(model: LabModel, goal: int) -> None:
    end = time.monotonic() + SECONDS_PER_FRAME
    while model.running and model.question + model.finished < goal and time.monotonic() < end:
        model.step()
