"""What headings are known to mean, as patterns of whole headings."""

import re
from typing import NamedTuple

from elicit_weigh.model.reading.tables import heading_key, match_key

# These are matched against a heading's letters and digits. Earlier patterns are preferred.
PERSON = "(expert|student|participant|respondent|judge|forecaster|person|assessor|rater|user)s?"
YOUR = "(whats|whatis|please|enter|type)*(your)?"
PERCENT = "(in)?(percent)?"
HEADINGS = {
    "expert": [
        rf"(?!users?name){PERSON}(full)?(name)?|{YOUR}(user)?(full|nick)name"
        rf"|{YOUR}name\d?(ornickname)?(optional)?|pseudonym|nombre|nome?|naam|姓名"
    ],
    "first_name": [f"({YOUR}|recipient)(first|given)name|vorname"],
    "last_name": [f"({YOUR}|recipient)(last|family|sur)name|nachname"],
    "id": [
        f"({YOUR}|recipient|{PERSON})e?mail(address|adresse)?|username",
        f"{YOUR}({PERSON}|matriculation|registration)(id|number|no|idnumber)|idnumber|matrikelnummer",
    ],
    "timestamp": [
        "timestamp|zeitstempel|completiontime|fertigstellungszeit|enddate|datelastaction|datestamp",
        "submitted(at|on)?|datesubmitted|submitdate|completed|recordeddate|date|time|datetime",
    ],
    "round": ["(elicitation|delphi|survey)?(round|wave)(id|no|number)?"],
    "question": [
        "questions?(id|name|text)?",
        "(item|claim|statement|event|species|topic)(id|name)?",
    ],
    "probability": [f"probability{PERCENT}", "prob|p|answer|estimate|forecast|prediction|value"],
    "truth": ["truth|outcome|obs|observed|resolution|resolved|actual|correctanswer"],
    "weight": ["weights?"],
}
NO_QUESTION = re.compile(
    r"(doyouhave|any|other|further|additional|your|optional)*"
    r"(comments?|feedback|remarks?|notes?|anythingelse)(optional)?"
    rf"|{YOUR}(age|gender|year|group|class|section|semester)(band|group|range|inyears|ofstudy)?"
    r"|howoldareyou|(total)?(score|points)|(response|submission)id|unnamed\d+|index|row"
    r"|start(date|time|zeit)|status|ipaddress|progress|duration(inseconds)?|finished"
    r"|location(lat|long)itude"
)

# The parts of an elicited answer, as words in a heading or in a cell.
PARTS = {
    "lower": "lowest|lower|low|minimum|min",
    "upper": "highest|upper|high|maximum|max",
    "probability": "best|most likely",
    "confidence": "confidence|conf",
}
FILLER = "plausible|realistic|estimate|guess|bound|limit|value|probability|prob|in percent"
PART = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{part}>{words})' for part, words in PARTS.items())})\b"
    rf"(?: (?:{FILLER})\b)*",
    re.IGNORECASE,
)
# The same words in an ordinary question: "Will the lowest bidder win?", "Will prices be high?"
PROSE = re.compile(
    rf"\b(low|high|min|max)\w* (?!{FILLER})\w+ \w|\b(low|high) (?!{FILLER})\w| (low|high)(\w*\?)?$",
    re.IGNORECASE,
)


class Tool(NamedTuple):
    """A survey tool's export. Its patterns are matched against headings in lower case."""

    name: str
    signature: list[str]  # all of these stand in the header
    bookkeeping: str


QUALTRICS = Tool(
    "Qualtrics",
    ["response ?id|v1|start ?date", "finished|progress|recorded ?date|responseset|v10"],
    r"response ?(id|set|type)|external ?(data ?)?reference|distribution ?channel|user ?language"
    r"|location ?accuracy|sc\d+|q_[a-z]+|.*_do(_\d+)?|.*(first click|last click|page submit)"
    r"|.*click count",
)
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
        r"(id|lastpage|startlanguage|seed|token|startdate|ipaddr|refurl|interviewtime)(\. .*)?"
        r"|last page|start language|access code|date started|referr(er|ing) url|total time"
        r"|(group|question) time: .*|grouptime\d+|\w+time",
    ),
    Tool("Mentimeter", ["session", "voter"], "session|voter|emoji"),
    Tool(
        "Moodle",
        ["response number|user full name|submitted on:|time taken"],
        r"response( number)?|id|groups|course|institution|department|state|started( on)?"
        r"|time taken|complete|grade/.*|q\. \d+ /.*|(question|right answer) \d+",
    ),
    Tool(
        "Google Forms",
        [r"total score|.* \[score\]|username", "timestamp"],
        r".* \[(score|feedback)\]",
    ),
]


def known_as(heading: str) -> tuple[str, int]:
    """What a heading names, or "", and how many other patterns for that are preferred."""
    key = heading_key(heading)
    for meaning, patterns in HEADINGS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, key):
                return meaning, rank
    return "", 0


def tool_of(headings: list[str]) -> Tool | None:
    keys = [match_key(heading) for heading in headings]
    for tool in TOOLS:
        if all(any(re.fullmatch(mark, key) for key in keys) for mark in tool.signature):
            return tool
    return None


def split_part(text: str) -> tuple[str, str]:
    """The part of an answer that some text names, or "", and the rest of the text.

    >>> split_part("frog_min"), split_part("Rain? [Best guess]"), split_part("Snow")
    (('lower', 'frog'), ('probability', 'Rain?'), ('', 'Snow'))
    """
    spaced = re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    matches = list(PART.finditer(spaced))
    if not matches:
        return "", text
    last = matches[-1]
    before, after = spaced[: last.start()], spaced[last.end() :]
    rest = f"{before.rstrip(' ([-–:.,')} {after.lstrip(' )]-–:.,')}"
    rest = re.sub(r"(?i)^(what is (the|your))? (of|for|that) ", "", rest)
    return str(last.lastgroup), rest.replace("(%)", "").strip()
