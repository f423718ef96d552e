"""Links to a setting, and what is typed into its controls."""

import json
from contextlib import suppress
from urllib.parse import quote

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from elicit_weigh.model import SCHEMES
from elicit_weigh.model.declarations import CHOICES, fields
from elicit_weigh.visualization.app.controls import typed_number
from elicit_weigh.visualization.app.lab import lab
from elicit_weigh.visualization.app.words import ADVANCED, GROUPS, meaning
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.setting import from_link, link_pairs, to_link

RELEASED = json.loads((ROOT / "tests/stored/page-links-0.1.0.json").read_text(encoding="utf-8"))
LINK = "n_experts=30&mean_competency=0.45&schemes=uniform,optimal&seed=12"


@pytest.mark.parametrize("stored", RELEASED, ids=range(len(RELEASED)))
def test_a_released_link_shows_what_it_showed(stored):
    values, seed = from_link(stored["link"])
    model, then = LabModel(seed, **values), stored["after_three_steps"]
    for _ in range(3):
        model.step()
    assert {name: model.row[name] for name in then} == pytest.approx(then)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (f"network={__file__}", "one of none, complete"),
        ("n_experts=2001", "at most 2,000"),
        ("n_experts=0", "from 1 to 2,000"),
        ("competencies=" + "0.5," * 2001, "at most 2,000"),
        ("network=complete&n_experts=2000", "50,000 ties"),
        ("talk_rounds=51", "at most 50"),
        ("agent_reporters=vote", "no parameter"),
        ("cls=1", "no parameter"),
        ("seed=x", "seed must be"),
        ("n_bins=5&n_bins=6", "given twice"),
    ],
    ids=range(10),
)
def test_links_cannot_pass_the_limits_or_name_a_file(query, words):
    with pytest.raises(ValueError, match=words):
        from_link(query)


def test_a_cut_link_is_refused_or_has_no_seed_or_has_the_whole_setting():
    whole, outcomes = from_link(LINK)[0], set()
    for end in range(1, len(LINK)):
        try:
            values = from_link(LINK[:end])[0]
        except ValueError:
            outcomes.add("refused")
        else:
            outcomes.add(values == whole if "seed" in link_pairs(LINK[:end]) else "no seed")
    assert outcomes == {"refused", "no seed", True}


@pytest.mark.parametrize(
    "query",
    [
        quote(LINK),
        quote(quote(LINK)),
        LINK.replace("&", "%26"),
        LINK.replace("&", "&amp;"),
        f"{LINK}&utm_source=&fbclid=a%3Db&",
    ],
)
def test_a_link_survives_mail_and_course_sites(query):
    assert from_link(query) == from_link(LINK)


@settings(max_examples=300)
@given(
    st.dictionaries(
        st.sampled_from([*fields(), "seed", "cls", "self", "rng", "model_config"]),
        st.sampled_from(
            [0, 1, 2.0, -1, 0.5, 1e-320, "1e400", "nan", "1_0", "a=1", "ring", *"٣,=%"]
        ),
        max_size=2,
    )
)
def test_any_link_is_refused_in_words_or_draws(pairs):
    opened = None
    with suppress(ValueError):
        opened = from_link("&".join(f"{name}={value}" for name, value in pairs.items()))
    if opened:
        assert from_link(to_link(*opened)) == opened
        assert "Question 1" in lab(LabModel(opened[1], **opened[0]))


def test_a_german_thousand_is_not_taken_for_one():
    with pytest.raises(ValueError, match="two things"):
        typed_number("1.000", whole=True)


def test_every_parameter_has_a_group_and_every_choice_a_meaning():
    grouped = [name for group in (*GROUPS, ADVANCED) for name in group.names.split()]
    assert sorted([*grouped, "experts"]) == sorted(fields())
    assert all(meaning(name, c).endswith(".") for name in CHOICES for c in CHOICES[name])
    assert meaning("placement", "random") != meaning("network", "random")


def test_a_plugins_entry_is_explained_by_the_first_line_of_its_docstring(tables):
    def squared(competencies, setting):
        """The able count far more.

        Each weight is p squared.
        """

    SCHEMES.update(squared=squared, bare=lambda competencies, setting: competencies)
    assert [meaning("schemes", name) for name in ("squared", "bare")] == [
        "The able count far more.",
        "",
    ]
