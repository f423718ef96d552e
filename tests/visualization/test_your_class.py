"""The "Your class" tab, in a real browser."""

import re

import pytest
from browsing import choose, download, press, tab, type_in
from conftest import ROOT
from playwright.sync_api import expect

from elicit_weigh.model.survey.from_files import EXAMPLE

pytestmark = pytest.mark.browser


def test_your_class(visit, tmp_path):
    page = visit()
    tab(page, "Your class")
    answers, key = map(page.locator(".sheet input[type=file]").nth, (0, 1))
    (tmp_path / "bad.csv").write_text("name,<i>q</i>\na,120%\n")
    answers.set_input_files(tmp_path / "bad.csv")
    expect(page.locator(".problem")).to_contain_text("column B (<i>q</i>)")
    answers.set_input_files(EXAMPLE / "simulated_class.csv")
    expect(page.locator(".verdict")).to_contain_text("Without a key")
    button = page.get_by_role("button", name="experts.csv").element_handle()
    key.set_input_files(EXAMPLE / "simulated_key.csv")
    expect(page.locator(".verdict")).to_contain_text("beat the plain average")
    expect(page.get_by_role("button", name="methods.csv")).to_be_visible()
    assert button.evaluate("button => button.isConnected")  # a rebuilt one would lose a click
    assert "Simulated 01" not in page.content() + download(page, "experts.csv").read_text()
    page.get_by_text("Show people's names and weights").click()
    expect(page.get_by_text("Simulated 01")).to_be_visible()
    expect(page.get_by_role("button", name="Step", exact=True)).to_have_count(0)

    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="The lab").click()
    tab(page, "Your class")
    expect(page.locator(".reading")).to_contain_text("simulated_class.csv: 24 people")
    expect(page.get_by_label("Key (optional)")).to_have_value("simulated_key.csv")
    answers.set_input_files(EXAMPLE / "simulated_class.csv")
    expect(page.get_by_text("Simulated 01")).to_have_count(0)
    other = visit()
    tab(other, "Your class")
    expect(other.get_by_role("button", name="Try a simulated class")).to_be_visible()


def test_a_mended_file_is_picked_again_under_the_same_name(visit, tmp_path):
    page, path = visit(), tmp_path / "class.csv"
    tab(page, "Your class")
    expect(page.locator(".side .control").first).to_be_hidden()
    for cell, words in [("120%", "above 100%"), ("61.5%", "61.5%"), ("37.5%", "37.5%")]:
        path.write_text(f"name,Rain\nAnn,{cell}\n", encoding="utf-8")
        with page.expect_file_chooser() as chooser:
            page.get_by_label("Answers (CSV, TSV or XLSX)").click()
        chooser.value.set_files(path)
        expect(page.locator(".sheet")).to_contain_text(words)

    page.get_by_role("link", name="Lessons").click()
    lesson = (ROOT / "visualization/lessons/1-condorcet.toml").read_text(encoding="utf-8")
    for words in ("Draft: ", "Mended: "):
        path = tmp_path / "mine.toml"
        path.write_text(re.sub('(question = "+)', rf"\1{words}", lesson), encoding="utf-8")
        page.locator(".own-lesson input[type=file]").set_input_files(path)
        expect(page.locator("h1:visible")).to_contain_text(words)


def test_correcting_the_reading_of_a_dropped_file(visit):
    page = visit()
    tab(page, "Your class")
    rows = "2027-01-01,60,0.5,90\n2027-01-02,20,40,91\n2027-01-03,70,80,92\n"
    drop(page, 0, "date,Ann,Bo,Age in days\n" + rows)
    expect(page.locator(".problem")).to_be_visible()
    assert "Ann" not in page.content()
    cure(page, "If each row is a question")
    cure(page, "If 0.5 is 0.5%")
    press(page, "Correct the reading")
    choose(page, ".role-D", "Left out")
    expect(page.locator(".results")).to_contain_text(re.compile(r"2027-01-02\s*30"))
    page.get_by_label("Leave out rows").click()
    page.get_by_role("option", name="Row 3").click()
    page.keyboard.press("Escape")
    expect(page.locator(".reading")).to_contain_text("2 people, 2 questions and 4 answers")
    assert "Ann" not in page.content()
    press(page, "Undo my corrections")
    expect(page.locator(".problem")).to_be_visible()


def test_corrections_follow_the_headings_and_the_scale_stays_with_its_file(visit):
    page = visit()
    tab(page, "Your class")
    drop(page, 0, "Name,Consent,Rain\nAnn,yes,0.5\nBo,no,40\nCy,yes,30\n", "form.csv")
    choose(page, ".reading .fields", "Percentages")
    page.get_by_label("Keep only rows where").click(force=True)
    page.get_by_role("option", name="Consent").click()
    type_in(page, "is (press Enter)", "yes")
    expect(page.locator(".reading")).to_contain_text("2 people")
    drop(page, 0, "Name,Snow,Consent,Rain\nDi,0.1,yes,0.6\nEd,0.3,no,0.2\n", "form (1).csv")
    expect(page.locator(".reading")).to_contain_text("form (1).csv: 1 person, 2 questions")
    expect(page.locator(".results")).to_contain_text(re.compile(r"Rain\s*60"))


def test_a_sheet_a_keys_columns_and_bad_cells_are_settled_on_the_page(visit):
    page, cases = visit(), ROOT / "tests/model/reading/cases/answers"
    tab(page, "Your class")
    page.locator(".sheet input[type=file]").first.set_input_files(cases / "two_sheets.xlsx")
    cure(page, "To read Round 2")
    expect(page.locator(".results")).to_contain_text(re.compile(r"Rain\s*70"))
    drop(page, 1, "claim_no,worked\nRain,0.25\nSnow,maybe\n")
    for label, column in [("questions", "claim_no"), ("truths", "worked")]:
        page.get_by_label(f"The key's column of {label}").click(force=True)
        page.get_by_role("option", name=column).click()
        expect(page.get_by_role("option")).to_have_count(0)
    cure(page, "To go on without them")
    expect(page.locator(".reading")).to_contain_text("Skipped 1 bad cell")
    expect(page.locator(".results")).to_contain_text("25")


def test_roles_that_were_doubted_can_be_confirmed(visit):
    page = visit()
    tab(page, "Your class")
    drop(page, 0, "Rain,School,Snow\n60,north,10\n80,north,30\n")
    press(page, "These roles are right, with a row per person")
    expect(page.locator(".results")).to_contain_text(re.compile(r"Snow\s*20"))


def cure(page, words):
    page.locator(".cure").get_by_role("button", name=words).click()


def test_the_simulated_class_takes_a_key_and_closes(visit):
    page = visit()
    tab(page, "Your class")
    press(page, "Try a simulated class")
    drop(page, 1, "question,probability\nTwo dice sum to 7,120%\n")
    expect(page.locator(".problem")).to_contain_text("dropped.csv has 1 bad cell")
    press(page, "Close the simulated class")
    expect(page.get_by_role("button", name="Try a simulated class")).to_be_visible()


def drop(page, picker, text, name="dropped.csv"):
    script = """([text, name]) => {
        const files = new DataTransfer();
        files.items.add(new File([text], name));
        return files;
    }"""
    event = {"dataTransfer": page.evaluate_handle(script, [text, name])}
    page.locator(".sheet .picker").nth(picker).dispatch_event("drop", event)
