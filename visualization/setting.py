"""What the page may run, and the link that stands for it."""

from typing import Any
from urllib.parse import unquote, unquote_plus, urlencode

from elicit_weigh.model import checks
from elicit_weigh.model.declarations import CHOICES, fields, limits
from elicit_weigh.model.networks import expected_edges
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import resolve_seed

Values = dict[str, Any]

LIMITS = {
    "n_experts": 2000,
    "talk_rounds": 50,
    "degree": 50,
    "sources": 2000,
    "seed_questions": 200,
}
MOST_TIES = 50_000


def check_setting(given: Values) -> Parameters:
    """Check a setting from a link, a lesson or the controls. It can never name a file."""
    names, networks = fields(), ["none", *CHOICES["network"]]
    for name, value in given.items():
        if name not in names:
            raise ValueError(f"{name} is no parameter{checks.suggestion(name, names)}")
        if name in LIMITS:
            _check_limit(name, checks.as_number(value))
    checks.check_name("network", given.get("network", "none"), networks)
    parameters = Parameters.check(**given)
    n_experts, most = parameters.n_experts, LIMITS["n_experts"]
    if n_experts > most:
        raise ValueError(f"competencies must list at most {most:,} experts, not {n_experts:,}")
    edges = expected_edges(parameters.network, n_experts, parameters.degree)
    if parameters.talks and edges > MOST_TIES:
        raise ValueError(f"this page takes {MOST_TIES:,} ties, not {edges:,}: use fewer experts")
    return parameters


def to_link(given: Values, seed: Any) -> str:
    """The query string for a setting: the same for equal settings, and without defaults.

    The seed comes last, so a link that has one has not lost any of its setting.
    """
    values, defaults = _values(given), dict(Parameters())
    changed = {name: checks.as_text(v) for name, v in values.items() if v != defaults[name]}
    return urlencode(changed | {"seed": resolve_seed(seed)}, safe=",")


def from_link(query: str) -> tuple[Values, int]:
    """The values and the seed in a query string. Without a seed, a short one is drawn."""
    pairs = link_pairs(query)
    seed = resolve_seed(pairs.pop("seed", new_seed()))
    return _values(pairs), seed


def link_pairs(query: str) -> dict[str, str]:
    """Names and values, even where a mail or course site has encoded the link or added to it."""
    pairs: dict[str, str] = {}
    for part in unquote(unquote_plus(query)).replace("&amp;", "&").split("&"):
        name, _, value = part.partition("=")
        if not part or name.startswith("utm_") or name.endswith("clid"):
            continue
        if not value.strip():
            raise ValueError(f"it seems to be cut off at “{part}”")
        if pairs.setdefault(name, value) != value:
            raise ValueError(f"{name} is given twice, as {pairs[name]} and {value}")
    return pairs


def new_seed() -> int:
    return resolve_seed(None) % 10_000  # short enough to read out


def _check_limit(name: str, value: Any) -> None:
    least, most = int(limits(name)["ge"]), LIMITS[name]
    if isinstance(value, int | float) and value > most:
        raise ValueError(checks.refusal(name, f"at most {most:,} on this page", value))
    checks.check_whole(name, value, least, most)


def _values(given: Values) -> Values:
    # A size that a network or a list sets must not outlive it, so n_experts stays as given.
    size = given.get("n_experts", Parameters().n_experts)
    return dict(check_setting(given)) | {"n_experts": int(float(size))}
