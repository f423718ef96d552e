"""What whole headings are known to mean."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# These are matched against a heading's letters and digits. Earlier patterns are preferred.
PERSON = "(expert|student|participant|respondent|judge|forecaster|person|assessor|rater|user)s?"
YOUR = "(whats|whatis|please|enter|type|write|choose|pick)*(your|a)?"
HEADINGS = {
    "expert": [
        rf"(?!users?name){PERSON}(full)?(name)?|{YOUR}(user)?(full|nick)name"
        rf"|{YOUR}(name\d?|pseudonym|alias|initials)(ora?(nickname|pseudonym|initials))?(optional)?"
        "|firstandlastname|nombre|nome?|naam|姓名"
    ],
    "first_name": [f"({YOUR}|recipient)(first|given)name|vorname"],
    "last_name": [f"({YOUR}|recipient)(last|family|sur)name|nachname"],
    "id": [
        f"({YOUR}|recipient|{PERSON})e?mail(address|adresse)?|username",
        f"{YOUR}({PERSON}|matriculation|registration)(id|number|no|idnumber)|idnumber|matrikelnummer",
    ],
    "number": ["id"],  # of a person or of a question
    "timestamp": [
        "timestamp|zeitstempel|horodateur|marcatemporal|tijdstempel|carimbodedatahora"
        "|completiontime|fertigstellungszeit|enddate|datelastaction|datestamp",
        "submitted(at|on)?|datesubmitted|submitdate|completed|recordeddate|date|time|datetime",
    ],
    "round": ["(elicitation|delphi|survey)?round(id|no|number)?"],
    "wave": ["(survey)?wave(id|no|number)?"],  # a round, or the name of a question
    "question": [
        "questions?(id|name|text)?",
        "(item|claim|statement|event|species|topic)(id|name)?|question(number|no)",
    ],
    "probability": [
        "probability(in)?(percent)?",
        "prob|p|answer|response|guess|estimate|forecast|prediction|value",
    ],
    "truth": [
        "truth|outcome|obs|observed|resolution|resolved|actual|key"
        "|(true|actual|correct|right)(answer|probability|value|outcome)"
    ],
    "weight": ["weights?"],
    "other": [  # no question, in any table
        "(doyouhave|any|other|further|additional|your|optional)*"
        "(comments?|feedback|remarks?|notes?|anythingelse)(optional)?"
        f"|{YOUR}(age|sex|gender|year|group|class|section|semester)"
        r"(band|group|range|(in)?years|ofstudy)?|howoldareyou|(total)?(score|points)"
        r"|(response|submission)id|unnamed\d+|index|row|total|sum|average|mean|median"
        "|start(date|time|zeit)|status|ipaddress|progress|duration(inseconds)?|finished"
        "|location(lat|long)itude"
    ],
}
PEOPLE = ("expert", "first_name", "last_name", "id")

# The parts of an elicited answer, as the end of a heading or a cell.
PARTS = {
    "lower": "lowest|lower|low|minimum|min",
    "upper": "highest|upper|high|maximum|max",
    "probability": "best|most likely",
    "confidence": "confidence|conf",
}
SUFFIX = re.compile(
    r"(?:^|[_.]| [-–] |: | ?[\[(]| (?=(?:min|max|conf|best)$))"
    rf"(?:{'|'.join(f'(?P<{part}>{words})' for part, words in PARTS.items())})"
    r"(?:[ _](?:plausible|realistic|estimate|guess|bound|limit|value|probability))*"
    r"[\])]?(?: ?\(%\))?$",
    re.IGNORECASE,
)


class Tool(NamedTuple):
    """A survey tool's export. Its patterns are matched against headings in lower case."""

    name: str
    signature: list[str]  # all of these stand in the header
    bookkeeping: str
    timings: str = "$^"  # this column and all after it are the tool's own
    trials: tuple[str, str] = ("$^", "")  # a column, and what it says in rows that are no answers


QUALTRICS = Tool(
    "Qualtrics",
    ["response ?id|v1|start ?date", "finished|progress|recorded ?date|responseset|v10"],
    r"response ?(id|set|type)|external ?(data ?)?reference|distribution ?channel|user ?language"
    r"|location ?accuracy|sc\d+|q_[a-z]+|.*_do(_\d+)?|.*(first click|last click|page submit)"
    r"|.*click count",
    trials=("status|response type", "survey preview|survey test|spam|1|2|8|9|17"),
)
GOOGLE = Tool("Google Forms", [], r".* \[(score|feedback)\]")
TOOLS = [
    QUALTRICS,
    Tool(
        "Microsoft Forms",
        ["id", "start time|startzeit", "completion time|fertigstellungszeit"],
        "id|quiz feedback|last modified time|grade posted time|language|(points|feedback) - .*",
    ),
    Tool(
        "LimeSurvey",
        [r"(lastpage\. )?last page|lastpage", r"(startlanguage\. )?start language|startlanguage"],
        r"(id|lastpage|startlanguage|seed|token|startdate|ipaddr|refurl)(\. .*)?"
        r"|last page|start language|access code|date started|referr(er|ing) url",
        timings=r"interviewtime(\. .*)?|total time|group time: .*|grouptime\d+",
    ),
    Tool("Mentimeter", ["session", "voter"], "session|voter|emoji"),
    Tool(
        "Moodle",
        [r"response number|user full name|submitted on:|time taken|grade/[\d.,]+"],
        r"response( number)?|id|groups|course|institution|department|state|started( on)?"
        r"|time taken|complete|grade/.*|q\. \d+ /.*|(question|right answer) \d+",
    ),
]


@lru_cache(maxsize=10_000)
def known_as(heading: str) -> tuple[str, int]:
    """What a heading names, or "", and how many other patterns for that are preferred."""
    key = "row" if heading == "#" else heading_key(heading)
    for meaning, patterns in HEADINGS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, key):
                return meaning, rank
    return "", 0


def is_answer(heading: str) -> bool:
    """Whether a heading says "probability", "lowest" or the like, but not of what."""
    part, stem = split_part(heading)
    return known_as(heading)[0] == "probability" or (part not in ("", "confidence") and not stem)


def tool_of(headings: list[str]) -> Tool | None:
    keys = [match_key(heading) for heading in headings]
    for tool in TOOLS:
        if all(any(re.fullmatch(mark, key) for key in keys) for mark in tool.signature):
            return tool
    # Google Forms adds only a first column of times, which a row per answer may have too.
    has_questions = any(known_as(heading)[0] == "question" for heading in headings)
    is_long = "question" in keys or (has_questions and any(map(is_answer, headings)))
    return GOOGLE if keys and known_as(keys[0]) == ("timestamp", 0) and not is_long else None


def split_part(text: str) -> tuple[str, str]:
    """The part of an answer that some text ends in, or "", and the rest of the text.

    >>> split_part("frog_min"), split_part("Rain? [Best guess]"), split_part("The lower house")
    (('lower', 'frog'), ('probability', 'Rain?'), ('', 'The lower house'))
    """
    match = SUFFIX.search(text)
    return (str(match.lastgroup), text[: match.start()].strip()) if match else ("", text)


def match_key(name: str) -> str:
    """What two spellings of one name share: case, spacing and a final stop do not matter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".?") or name


def heading_key(heading: str) -> str:
    """A heading's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", heading.lower())
