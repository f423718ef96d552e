"""Checking a setting against the declarations, with refusals that say what is allowed."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Self

import networkx as nx
from pydantic import ValidationError, field_validator, model_validator

from elicit_weigh.agents.entries import EXPERT_KINDS
from elicit_weigh.model import checks, networks
from elicit_weigh.model.checks import MAX_EXPERTS, refusal
from elicit_weigh.model.declarations import CHOICES, Declared, allowed, fields
from elicit_weigh.model.extra import PARAMETERS, extra_defaults
from elicit_weigh.model.reading.source import find_source


class Parameters(Declared):
    """A checked setting. Build one with `Parameters.check`."""

    @classmethod
    def check(cls, **given: Any) -> Self:
        """Check a setting, or raise ValueError with one line that says what is allowed."""
        try:
            return cls(**given)
        except ValidationError as errors:
            error = errors.errors()[0]
        if error["type"] == "value_error":
            raise ValueError(str(error["ctx"]["error"]))
        name = str(error["loc"][0])
        raise ValueError(refusal(name, allowed(name), error["input"]))

    def plain(self) -> dict[str, Any]:
        """The setting as JSON values, with a graph or a class replaced by its name."""
        network = self.network if isinstance(self.network, str) else self.network.name or "graph"
        experts = {getattr(kind, "__name__", kind): count for kind, count in self.experts.items()}
        values = self.model_dump(mode="json", exclude={"network", "experts"})
        return values | {"network": network, "experts": experts}

    @model_validator(mode="before")
    @classmethod
    def _check_extra(cls, given: dict[str, Any]) -> dict[str, Any]:
        values = extra_defaults() | given
        for name, value in values.items():
            if name in PARAMETERS and (name in cls.model_fields or hasattr(cls, name)):
                raise ValueError(f"PARAMETERS cannot add {name}, since that name is taken")
            if name in PARAMETERS:
                values[name] = PARAMETERS[name].check(name, value)
            elif name not in cls.model_fields:
                hint = " (the seed is rng)" if name == "seed" else checks.suggestion(name, fields())
                raise ValueError(f"{name} is no parameter{hint}; they are {', '.join(fields())}")
        return values

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_booleans(cls, value: Any, info: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError(refusal(info.field_name, allowed(info.field_name), value))
        return value

    @field_validator("rule", "errors", "knowledge", "placement", "influence", mode="before")
    @classmethod
    def _check_choice(cls, value: Any, info: Any) -> str:
        return _choice(info.field_name, value)

    @field_validator("schemes", mode="before")
    @classmethod
    def _check_schemes(cls, value: Any) -> tuple[str, ...]:
        names = [_choice("schemes", name) for name in _listed(value) or [""]]
        return tuple(dict.fromkeys(names))

    @field_validator("competencies", mode="before")
    @classmethod
    def _check_competencies(cls, value: Any) -> Any:
        if value is None:
            return None
        # A bare number is refused: it is what a batch run makes of an unwrapped list.
        listed = _listed(value) if isinstance(value, str) else value
        return checks.check_competencies(listed).tolist()

    @field_validator("experts", mode="before")
    @classmethod
    def _check_experts(cls, value: Any) -> dict[Any, int]:
        if isinstance(value, str):
            value = dict(entry.partition("=")[::2] for entry in _listed(value))
        if not isinstance(value, Mapping):
            raise ValueError(refusal("experts", allowed("experts"), value))
        for kind in value:
            if not isinstance(kind, type) and kind not in EXPERT_KINDS:
                named = ", ".join(EXPERT_KINDS) or "it is empty"
                kinds = f"subclasses of Expert or names in EXPERT_KINDS ({named})"
                raise ValueError(refusal("experts", kinds, kind))
        return dict(value)

    @field_validator("network", mode="before")
    @classmethod
    def _check_network(cls, value: Any) -> Any:
        names = ["none", *networks.TOPOLOGIES]
        value = checks.respelt(value, names)
        if value is None or (isinstance(value, str) and value in names):
            return value or "none"
        if isinstance(value, str | os.PathLike) and find_source(value):
            from elicit_weigh.model.reading.networks import read_network  # pandas is slow to load

            value = read_network(value)
        if not isinstance(value, nx.Graph):
            message = refusal("network", allowed("network"), value)
            raise ValueError(message + checks.suggestion(value, names))
        checks.check_whole("the network's number of nodes", len(value), 1, MAX_EXPERTS)
        networks.check_edges(value.number_of_edges())
        for source, target, weight in value.edges(data="weight", default=1):
            if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
                edge = f"the weight of the edge from {source!r} to {target!r}"
                raise ValueError(refusal(edge, "a finite number, 0 or more", weight))
        return value

    @model_validator(mode="after")
    def _settle_size(self) -> Self:
        named = isinstance(self.network, str)
        nodes = networks.FIXED_SIZE.get(self.network) if named else len(self.network)
        listed = len(self.competencies or ())
        if nodes and listed and nodes != listed:
            raise ValueError(f"competencies must have one value per node: {nodes}, not {listed}")
        n = self.__dict__["n_experts"] = nodes or listed or self.n_experts
        if named and self.talks:
            networks.check_edges(networks.expected_edges(self.network, n, self.degree))
        counts = list(self.experts.values())
        if sum(counts) > n or min(counts, default=0) < 0:
            raise ValueError(refusal("experts", f"counts that add up to at most {n}", counts))
        return self


def _choice(name: str, value: Any) -> str:
    return checks.check_name(name, value, CHOICES[name])


def _listed(value: Any) -> list[Any]:
    """A list from a list, or from comma-separated text."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, Iterable) else [value]
