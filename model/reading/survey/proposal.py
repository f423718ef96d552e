"""Proposing how to read a table as a whole, given what the user has corrected."""

from dataclasses import replace

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.reading.survey import doubts, rows
from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.reading import VALUES, Corrections, Reading, find_all
from elicit_weigh.model.reading.survey.repeats import drop_repeats
from elicit_weigh.model.reading.survey.roles import Proposal
from elicit_weigh.model.reading.survey.scale import SCALES, propose_scale
from elicit_weigh.model.reading.survey.sheet import Sheet


def propose(sheet: Sheet, corrections: Corrections) -> Reading:
    """A reading to show. Where the table is unclear it has a `doubt`, and gives no answers."""
    scale = check_choice("scale", corrections.scale, SCALES)
    reading = Reading(replace(sheet), corrections, scale=scale)
    rows.drop_summaries(reading)
    no_rows = rows.keep_only(reading)
    Proposal(reading).run()

    chosen = [*corrections.roles(sheet), *find_all(sheet, corrections.keep)]
    turn = doubts.which_way_round(reading, chosen)
    if turn or reading.row_is == "question":
        reading.sheet.private = frozenset(reading.columns(*VALUES, "ignore"))
    reading.doubt = (
        no_rows
        or turn
        or doubts.missing_role(reading)
        or doubts.same_heading(reading)
        or doubts.unknown_long_form(reading)
        or doubts.unknown_names(reading)
        or doubts.telling_column(reading)
        or doubts.unordered_rounds(reading)
    )
    if reading.doubt:
        return reading

    rows.drop_summary_columns(reading, chosen)
    rows.drop_other_parts(reading)
    drop_repeats(reading)
    if reading.scale == "auto":
        values = reading.columns(*VALUES)
        headings = [sheet.headings[column] for column in values]
        reading.scale = propose_scale(parse(reading.sheet.body[values]), headings)
    return reading
