"""Reading and checking a sweep file or an earlier manifest, before any work starts."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from elicit_weigh.model.checks import check_choice, check_name, check_whole, refusal, suggestion
from elicit_weigh.model.declarations import CHOICES, fields
from elicit_weigh.model.history import column_names
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.reading.files import load, read_toml
from elicit_weigh.model.reading.networks import read_network
from elicit_weigh.model.reading.source import find_source
from elicit_weigh.model.results.summary import score_names
from elicit_weigh.model.results.verdicts import HEADINGS, OF_EXPERTS
from elicit_weigh.model.simulation import check_questions
from elicit_weigh.model.streams import MAX_PANELS, resolve_seed
from elicit_weigh.runs.grid import cell, expand, swept_values
from elicit_weigh.runs.output import PRESETS, checksum
from elicit_weigh.runs.sweep import store

DEFAULTS: dict[str, Any] = {
    "seed": None,
    "panels": 20,
    "questions": 1000,
    "steps": False,
    "score": None,
    "parameters": None,
    "baseline": {},
}
CHANGED = (
    "{} has changed since the sweep, so the numbers would differ: use the original, or run a TOML "
    "file to start a new experiment"
)


class View(NamedTuple):
    """What to show of a sweep. It changes no number."""

    score: str | None
    schemes: list[str]  # none, for all
    format: str


class Plan:
    """From a TOML file, a sweep's manifest or the name of a preset."""

    def __init__(self, source: str, plugins: Sequence[Path], overrides: dict[str, Any]) -> None:
        path = _locate(source)
        is_manifest = path.suffix.lower() == ".json"
        given = _to_repeat(path, plugins) if is_manifest else read_toml(load(path))
        self.configuration = configuration = _with_defaults(given | overrides, path.name)
        parameters = configuration["parameters"]
        self.inputs: dict[str, bytes] = {}  # plugins and networks, by their place in the folder
        for plugin in plugins:
            self._keep_copy(plugin)
        places = _baseline_places(configuration["baseline"], parameters)
        graphs = self._read_networks(parameters, path.parent)
        configuration["baseline"] = {name: parameters[name][at] for name, at in places.items()}
        self.fingerprints = {name: checksum(content) for name, content in self.inputs.items()}

        self.swept, grid = expand(parameters)
        for name in self.swept:
            if len({str(value) for value in parameters[name]}) < len(parameters[name]):
                raise ValueError(f"{name} lists a value twice in {path.name}: remove one")
        self.settings = [_check_setting(own, graphs.get(str(own["network"]))) for own in grid]
        longest = max(self.settings, key=lambda setting: setting.rounds)
        configuration["questions"] = check_questions(configuration["questions"], longest)
        parameters |= {k: v for k, v in Parameters().plain().items() if k not in parameters}

        self.schemes = list(dict.fromkeys(name for own in self.settings for name in own.schemes))
        extras = any(own.coverage for own in self.settings), any(own.talks for own in self.settings)
        scores, steps = score_names(self.schemes, *extras), column_names(self.schemes, *extras)
        # The tables that the work fills, with their columns.
        self.tables = {"panels": ["setting", *self.swept, "panel", "seed", "scheme", *scores]}
        if configuration["steps"]:
            self.tables["steps"] = ["setting", "panel", "step", *steps]

    def labels(self, setting: int) -> dict[str, Any]:
        parameters = self.settings[setting]
        return {"setting": setting} | {name: cell(getattr(parameters, name)) for name in self.swept}

    def view(self, score: str | None, schemes: str | None, format: str) -> View:
        """Checked before any work, against what the sweep will measure."""
        known = [name for name in HEADINGS | OF_EXPERTS if name in self.tables["panels"]]
        for name in filter(None, (score, self.configuration["score"])):
            check_choice("score", name, known)
        names = (schemes or "").replace(",", " ").split()
        return View(score, [check_name("--schemes", name, self.schemes) for name in names], format)

    def describe(self) -> str:
        panels, questions, seed = (self.configuration[k] for k in ("panels", "questions", "seed"))
        sizes = counted(len(self.settings), "setting"), counted(panels, "panel")
        return f"{' × '.join([*sizes, counted(questions, 'question')])}, with seed {seed}"

    def _keep_copy(self, path: Path) -> str:
        """Add a file to the inputs, and return its place among the results."""
        copy, content = f"inputs/{path.name}", path.read_bytes()
        if self.inputs.setdefault(copy, content) != content:
            raise ValueError(f"two input files are called {path.name}: rename one")
        return copy

    def _read_networks(self, parameters: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Read and check each network file once, and point the parameters at its copy."""
        given, graphs = parameters.get("network", "none"), {}
        networks = list(given) if isinstance(given, list) else [given]
        for place, network in enumerate(networks):
            source = find_source(str(network), folder)
            if source and str(network) not in ("none", *CHOICES["network"]):
                name = networks[place] = self._keep_copy(source.path) + source.corrections
                graphs[name] = Parameters.check(network=read_network(network, folder)).network
                graphs[name].name = name
        parameters["network"] = networks if isinstance(given, list) else networks[0]
        return graphs


def _with_defaults(given: dict[str, Any], file: str) -> dict[str, Any]:
    for key in given:
        if key in fields():
            raise ValueError(f"{key} belongs under [parameters] in {file}")
        check_choice(f"a top-level key of {file}", key, DEFAULTS)
    configuration = DEFAULTS | given
    if not isinstance(configuration["parameters"], dict):
        raise ValueError(f"{file} needs a table headed [parameters]")
    if misplaced := set(configuration["parameters"]) & set(DEFAULTS):
        raise ValueError(f"{min(misplaced)} belongs above [parameters] in {file}")
    if not isinstance(configuration["steps"], bool):
        raise ValueError(refusal("steps", "true or false", configuration["steps"]))
    if configuration["seed"] is not None:
        configuration["seed"] = resolve_seed(configuration["seed"])
    configuration["panels"] = check_whole("panels", configuration["panels"], 1, MAX_PANELS)
    return configuration


def _locate(source: str) -> Path:
    path = Path(source) if Path(source).is_file() else PRESETS.get(source.replace("-", "_"))
    if path is None:
        allowed = f"an existing file or one of {', '.join(PRESETS)}"
        raise ValueError(refusal("the sweep", allowed, source) + suggestion(source, PRESETS))
    return path


def _baseline_places(baseline: Any, parameters: dict[str, Any]) -> dict[str, int]:
    """Where each of the baseline's values stands in its parameter's list."""
    if not isinstance(baseline, dict):
        raise ValueError("baseline must be a table headed [baseline], after [parameters]")
    places = {}
    for name, value in baseline.items():
        if swept_values(name, parameters.get(name)) is None:
            raise ValueError(f"[baseline] names {name}, so list its values under [parameters]")
        if value not in parameters[name]:
            allowed = f"one of {parameters[name]}"
            raise ValueError(refusal(f"{name} under [baseline]", allowed, value))
        if len(parameters[name]) > 1:
            places[name] = parameters[name].index(value)
    return places


def _check_setting(setting: dict[str, Any], graph: Any) -> Parameters:
    """A graph's ties were checked as it was read, so a star of its size stands in for it."""
    if graph is None:
        return Parameters.check(**setting)
    checked = Parameters.check(**setting | {"network": "star", "n_experts": len(graph)})
    if checked.n_experts != len(graph):  # the competencies do not fit: let the graph say so
        return Parameters.check(**setting | {"network": graph})
    return checked.model_copy(update={"network": graph})


def _to_repeat(path: Path, plugins: Sequence[Path]) -> dict[str, Any]:
    """A manifest's configuration, provided that its network files and plugins are as they were."""
    record = store.read_manifest(path)
    configuration: dict[str, Any] = record["configuration"]
    networks = configuration["parameters"].get("network")
    networks = networks if isinstance(networks, list) else [networks]
    recorded_plugins = {}
    for name, recorded in record["inputs"].items():
        copy = path.parent / name
        if not any(f"{network}#".startswith(f"{name}#") for network in networks):
            recorded_plugins[copy] = recorded
        elif not copy.is_file():
            raise ValueError(f"{path} needs the network file {copy}: put it back")
        elif checksum(copy.read_bytes()) != recorded:
            raise ValueError(CHANGED.format(copy))
    _check_plugins(path, recorded_plugins, plugins)
    store.note_versions(record, path)
    return configuration


def _check_plugins(path: Path, recorded: dict[Path, str], plugins: Sequence[Path]) -> None:
    """A plugin is code, so a manifest never runs one by itself: the user must name it."""
    given = [checksum(plugin.read_bytes()) for plugin in plugins]
    if list(dict.fromkeys(given)) == list(dict.fromkeys(recorded.values())):
        return
    if not recorded:
        raise ValueError(f"{path} was made with no plugin: leave out --plugin")
    for plugin, content in zip(plugins, given, strict=True):
        if content not in recorded.values() and plugin.name in [copy.name for copy in recorded]:
            raise ValueError(CHANGED.format(plugin))
    flags = " ".join(f"--plugin {shlex.quote(copy.as_posix())}" for copy in recorded)
    raise ValueError(f"{path} needs just the plugins that made it: if you trust them, give {flags}")
