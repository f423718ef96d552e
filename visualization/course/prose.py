"""A lesson's text as HTML: paragraphs, lists and emphasis, with the glossary one tap away."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup

from elicit_weigh.model.reading.files import load, read_toml
from elicit_weigh.visualization.pictures.svg import tag

GLOSSARY = read_toml(load(Path(__file__).with_name("glossary.toml")))
TERM_OF = {
    form.lower(): term
    for term, entry in GLOSSARY.items()
    for form in (term, f"{term}s", *entry.get("also", []))
}
_FORMS = sorted(TERM_OF, key=len, reverse=True)  # so that "mean KL" is found before "KL"
TERMS = r"\b(?ai:" + "|".join(_FORMS).replace(" ", r"\s+") + r")\b"
_MARKUP_OR_TERM = re.compile(rf"(?P<markup><a .*?</a>|<.*?>)|{TERMS}", re.DOTALL)

# No HTML and no images: a teacher's text stays text, and the handout needs no network.
_MARKDOWN = MarkdownIt("zero").enable(["list", "emphasis", "link", "escape"])


def term_of(words: str) -> str:
    return TERM_OF[" ".join(words.lower().split())]


def prose(text: str) -> Markup:
    """The first use of each glossary term becomes a link to its entry."""
    text = re.sub(r"(?m)^(\s*)•\s*", r"\1- ", text)  # a list pasted from Word
    text = re.sub(r"(?<=\w)\*(?=\w)", r"\\*", text)  # 2*3*4 is a product, and no emphasis
    seen = set()

    def explain(found: re.Match[str]) -> str:
        if found["markup"] or (term := term_of(found[0])) in seen:
            return found[0]
        seen.add(term)
        return tag("a", found[0], href="#glossary", class_="term", data_term=term)

    return Markup(_MARKUP_OR_TERM.sub(explain, _MARKDOWN.render(text)))


def emphasised(text: str) -> Markup:
    """One line, with no glossary."""
    return Markup(_MARKDOWN.renderInline(text))
