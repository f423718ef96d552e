"""One setting of a lesson, step by step, in the lesson's own words and pictures."""

from html import escape

from elicit_weigh.model.results.cautions import cautions
from elicit_weigh.visualization.course.lesson import PICTURES, Lesson
from elicit_weigh.visualization.course.results import result_rows
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.narration import outcome_name, step_in_words
from elicit_weigh.visualization.pictures.ballot import ballot_picture
from elicit_weigh.visualization.pictures.beliefs import beliefs_picture
from elicit_weigh.visualization.pictures.network import network_picture
from elicit_weigh.visualization.pictures.scene import Scene
from elicit_weigh.visualization.pictures.stage import MEDIUM, NARROW, responsive_stage
from elicit_weigh.visualization.pictures.svg import responsive, tag
from elicit_weigh.visualization.pictures.weight_bars import weight_bars


class Run:
    """The page asks it for each view as the student goes. The handout records its answers."""

    def __init__(self, lesson: Lesson, setting: int) -> None:
        self.lesson, self.label = lesson, list(lesson.settings)[setting - 1]
        values, seed = lesson.setting(self.label)
        self.model, self.shown = LabModel(seed, **values), lesson.shown()
        self.minds_truth = bool({"hits", "guarantee", "kl", "centre", "right"} & set(self.shown))

    def view(self, which: str | int) -> str:
        """HTML for the "preview", the "result", or the step with that number."""
        if which == "result":
            return result_rows(self.lesson, self.label)
        step = 0 if which == "preview" else int(which)
        if step < self.model.steps_taken:
            self.model = self.model.restarted()
        while self.model.steps_taken < step:
            self.model.step()
        return self._preview() if which == "preview" else self._frame()

    def _preview(self) -> str:
        """The first private votes, with no pool that could give the answer away."""
        pictures = self._pictures(self._scene()._replace(pools={}), ("votes", "network"))
        caption = f"The first votes in “{self.label}”."
        if "votes" in self.shown and self.minds_truth:
            caption += " The truth is shaded."
        return pictures + tag("p", escape(caption), class_="aside") if pictures else ""

    def _frame(self) -> str:
        model = self.model
        talk_ends = model.finished and model.parameters.rounds > 2  # Play pauses there
        told = self.shown + ["truth"] * self.minds_truth
        sentence = step_in_words(model, told, self.lesson.voter, self.lesson.bin_names)
        parts = [
            tag("p", escape(sentence), class_="told", data_pause=int(talk_ends)),
            self._pictures(self._scene(), PICTURES),
            *(tag("p", escape(words), class_="aside") for words in cautions(model.parameters)),
        ]
        return "".join(parts)

    def _scene(self) -> Scene:
        scene = self.model.scene()
        if list(scene.pools) == ["uniform"]:  # a lesson without weights need not name them
            scene = scene._replace(pools={outcome_name(self.model): scene.pools["uniform"]})
        return scene if self.minds_truth else scene._replace(truth=None, true_bin=None, decoy=None)

    def _pictures(self, scene: Scene, allowed: tuple[str, ...]) -> str:
        drawn = {name: self._picture(name, scene) for name in self.shown if name in allowed}
        figures = [tag("div", html, class_=f"of-{name}") for name, html in drawn.items() if html]
        return tag("div", "".join(figures), class_="pictures") if figures else ""

    def _picture(self, name: str, scene: Scene) -> str:
        model = self.model
        if name == "votes" and self.lesson.bin_names:
            return responsive(ballot_picture(scene, self.lesson.bin_names))
        if name == "votes":
            coloured = "network" in self.shown and model.graph is not None
            return responsive_stage(scene, beside_network=coloured, widths=(NARROW, MEDIUM))
        if name == "weights":
            seated = {
                s: weights[model.engine.seats] for s, weights in model.aggregator.weights.items()
            }
            return responsive(weight_bars(scene, seated))
        if model.graph is None:
            return ""
        if name == "network":
            return responsive(network_picture(scene, model.graph))
        return responsive(beliefs_picture(scene, model.beliefs(), model.parameters.talk_rounds))
