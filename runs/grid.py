"""From parameters with lists in them to every combination."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np

from elicit_weigh.model.checks import as_text

MAX_SETTINGS = 100_000


def swept_values(name: str, value: Any) -> list[Any] | None:
    """The values to sweep, or None for one value. Competencies and schemes are lists themselves."""
    if isinstance(value, str | Mapping | nx.Graph | type) or not np.iterable(value):
        return None
    values = [item.item() if isinstance(item, np.generic) else item for item in value]
    if not values:
        raise ValueError(f"{name} is an empty list: give it at least one value")
    lists = ("," in item if isinstance(item, str) else np.iterable(item) for item in values)
    return values if name not in ("competencies", "schemes") or any(lists) else None


def expand(parameters: Mapping[str, Any]) -> tuple[list[str], list[dict[str, Any]]]:
    """The names that are swept, and every setting."""
    lists = {name: swept_values(name, value) for name, value in parameters.items()}
    swept = {name: values for name, values in lists.items() if values is not None}
    if (size := math.prod(map(len, swept.values()))) > MAX_SETTINGS:
        raise ValueError(f"the grid has {size:,} settings; split it into {MAX_SETTINGS:,} or fewer")
    combinations = itertools.product(*swept.values())
    return list(swept), [{**parameters, **dict(zip(swept, c, strict=True))} for c in combinations]


def cell(value: Any) -> Any:
    """A parameter's value as it stands in a table."""
    if isinstance(value, nx.Graph):
        return value.name or str(value)
    return "none" if isinstance(value, dict) and not value else as_text(value)
