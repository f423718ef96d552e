"""Proposing each column's role: from the user first, then from its heading, then from its cells."""

import re

from elicit_weigh.model.reading.survey.cells import parse, parse_truths
from elicit_weigh.model.reading.survey.contents import are_answers, count_rows, name_parts
from elicit_weigh.model.reading.survey.headings import NO_QUESTION, PROSE, known_as, split_part
from elicit_weigh.model.reading.survey.names import real_names
from elicit_weigh.model.reading.survey.reading import VALUES, Reading, find_all
from elicit_weigh.model.reading.tables import heading_key, match_key

ASKED, UNUSED, TEXT = "as you asked", "as not needed", "as mostly not probabilities"
CLOCK = r"\d+[-/.]\d+[-/.]\d+,?[ T](?!00:00:00$)\d+:\d\d.*"
ASKS_FOR_NAME = re.compile(
    r"\b(a |your ?|nick ?|full ?|first ?|vor)name\b|\b(pseudonym|alias|initials)\b"
)


class Proposal:
    """Gives every column of a reading its role. No step changes a role that is already given."""

    def __init__(self, reading: Reading) -> None:
        corrections = reading.corrections
        self.reading, self.sheet, self.body = reading, reading.sheet, reading.sheet.body
        self.scale, self.kept = corrections.scale, find_all(self.sheet, corrections.keep)
        self.meanings = {c: known_as(heading) for c, heading in self.sheet.headings.items()}
        for column, code in self.sheet.codes.items():  # Qualtrics translates only the text
            self.meanings[column] = known_as(code) if known_as(code)[0] else self.meanings[column]
        for column, role in corrections.roles(self.sheet).items():
            self.give(role, [column], ASKED)

    def run(self) -> None:
        self.leave_out_bookkeeping()
        self.find_people()
        self.find_questions()
        self.find_ranges(self.find_answers())
        self.find_parts()
        self.find_labels()
        dates = [column for column in self.free() if parse(self.body[column]).is_date.any()]
        self.give("ignore", dates, "as dates (a spreadsheet makes one of a range with no % sign)")
        self.give("ignore", self.free(), TEXT)

    def give(self, role: str, columns: list[int], reason: str = "") -> None:
        self.reading.roles |= dict.fromkeys(columns, role)
        self.reading.reasons |= dict.fromkeys(columns if role == "ignore" else [], reason)

    def offer(self, role: str, columns: list[int]) -> None:
        """Give a role that no column has yet to the first of these."""
        if not self.reading.columns(role):
            self.give(role, columns[:1])

    def free(self, *meanings: str) -> list[int]:
        """The columns with no role yet; with `meanings`, those so headed, the likeliest first."""
        free = [column for column in self.sheet.headings if column not in self.reading.roles]
        if not meanings:
            return free
        found = [column for column in free if self.meanings[column][0] in meanings]
        return sorted(found, key=lambda column: self.meanings[column][1])

    def leave_out_bookkeeping(self) -> None:
        tool, filled = self.sheet.tool, (self.body != "").any()
        for column in set(self.free()) - set(self.kept):
            names = self.sheet.headings[column], self.sheet.codes.get(column, "")
            is_tools = tool and any(re.fullmatch(tool.bookkeeping, match_key(n)) for n in names)
            if is_tools or any(NO_QUESTION.fullmatch(heading_key(name)) for name in names):
                self.give("ignore", [column], "as not questions")
            elif not filled[column]:
                self.give("ignore", [column], "as empty")

    def find_people(self) -> None:
        def count(column: int) -> int:
            return len(set(real_names(self.body[column].drop_duplicates())) - {""})

        asked = [c for c in self.free("") if ASKS_FOR_NAME.search(self.sheet.headings[c].lower())]
        asked = [column for column in asked if not self.holds_answers(column)]
        whole = [[column] for column in self.free("expert") + asked]
        halves = self.free("first_name")[-1:] + self.free("last_name")[-1:]
        # The field that tells most people apart. A teacher's own comes after a tool's.
        options = [*[halves] * bool(halves), *whole][::-1]
        names = max(options, key=lambda columns: max(map(count, columns)), default=[])
        if any(map(count, names)) and not self.reading.columns("expert"):
            self.give("expert", names)
        self.offer("id", [column for column in self.free("id") if count(column)])
        self.offer("round", self.free("round"))
        self.give("ignore", self.free("expert", "first_name", "last_name", "id", "round"), UNUSED)

    def find_questions(self) -> None:
        """A column that names the questions, and one that gives their truth."""
        if not self.sheet.tool:
            self.offer("question", [c for c in self.free("question") if self.names_questions(c)])
            first = [c for c in self.free()[:1] if not self.reading.columns("expert", "id")]
            if first and self.body[first[0]].is_unique and not self.holds_answers(first[0]):
                asks = self.body[first[0]].str.endswith("?").mean() > 0.5
                if asks or (self.free("truth") and len(self.free()) > 3):
                    self.offer("question", first)
        if question := self.reading.columns("question"):
            for column in self.free("truth"):
                typed = parse_truths(self.body[column])
                per_question = self.body[column].groupby([self.body[c] for c in question])
                if (typed.blank | (typed.high <= 100)).all() and per_question.nunique().max() == 1:
                    self.offer("truth", [column])
        self.offer("timestamp", self.free("timestamp"))
        self.give("ignore", self.free("timestamp"), UNUSED)

    def find_answers(self) -> list[int]:
        ids = [c for c in self.free() if heading_key(self.sheet.headings[c]) == "id"]
        if self.reading.row_is == "person" or self.free("probability") or len(self.free()) < 3:
            self.offer("expert", [] if self.reading.columns("id") else ids)
        self.give("ignore", [column for column in ids if column in self.free()], UNUSED)
        self.give(
            "ignore",
            [c for c in self.free()[:1] if count_rows(self.body[c], self.sheet.headings[c])],
            "as row numbers",
        )

        found = [c for c in self.free() if c in self.kept or self.holds_answers(c)]
        wanted = [column for column in found if column in self.kept or not self.kept]
        self.give("ignore", [column for column in found if column not in wanted], ASKED)
        is_long = self.free("probability") and self.labels_repeat()
        if self.reading.row_is == "answer" or is_long:  # one column of answers, and facts on them
            parts = {c: split_part(self.sheet.headings[c]) for c in wanted}
            ends = [c for c, (part, rest) in parts.items() if part in VALUES and not rest]
            named = [] if self.reading.columns("probability") else self.free("probability")
            named = [column for column in named if column in wanted][:1] + ends
            if (named or self.reading.columns(*VALUES)) and not self.kept:
                self.give("ignore", [column for column in wanted if column not in named], UNUSED)
                wanted = named
        self.give("probability", wanted)
        return wanted

    def find_ranges(self, proposed: list[int]) -> None:
        """Columns such as frog_min and frog_max."""
        by_stem: dict[str, dict[str, int]] = {}
        for column in proposed + self.reading.columns("lower", "upper"):
            part, rest = split_part(self.sheet.headings[column])
            by_stem.setdefault(match_key(rest), {})[part] = column
        for stem, parts in by_stem.items():
            is_prose = any(PROSE.search(self.sheet.headings[c]) for c in parts.values())
            if set(parts) >= (set(VALUES) if is_prose else {"lower", "upper"}):
                low, high = (parse(self.body[parts[end]]).low for end in ("lower", "upper"))
                if not stem or (low > high).sum() <= (low <= high).sum():
                    self.give("lower", [parts["lower"]])
                    self.give("upper", [parts["upper"]])
                    self.give("ignore", [parts[p] for p in parts if p == "confidence"], UNUSED)

    def find_parts(self) -> None:
        """A column whose cells say whether a row is the lowest, best or highest estimate."""
        for column in self.free():
            if name_parts(self.body[column]) and self.labels_repeat():
                self.offer("part", [column])

    def find_labels(self) -> None:
        """Times, addresses and names under headings that are not known."""
        first_answer = min(self.reading.columns(*VALUES), default=0)
        for column in self.free():
            cells = self.body[column]
            filled = cells[cells != ""].head(1000)
            if filled.str.fullmatch(CLOCK).all():
                self.offer("timestamp", [column])
            elif self.reading.row_is == "person" and not self.reading.columns("id"):
                if filled.str.fullmatch(r"\S+@\S+").all() and cells.nunique() > len(cells) / 2:
                    self.offer("id", [column])
                elif column < first_answer and cells.is_unique and not parse(filled).is_date.any():
                    self.offer("expert", [column])

    def labels_repeat(self) -> bool:
        """Whether the same person, or the same person and question, has several rows as a rule."""
        labels = self.body[self.reading.columns("expert", "id", "question")]
        return bool(labels.duplicated().sum() >= len(labels) / 3)

    def names_questions(self, column: int) -> bool:
        """A form may have a field called "Event" or "Questions?" that names none."""
        cells, is_vague = self.body[column], self.meanings[column][1] > 0
        if is_vague and not self.free("probability"):
            return self.labels_repeat() if self.reading.columns("expert", "id") else cells.is_unique
        return column == min(self.sheet.headings) or bool((cells != "").mean() > 0.5)

    def holds_answers(self, column: int) -> bool:
        return are_answers(self.body[column], self.scale)
