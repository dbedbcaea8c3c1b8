import json
import shutil
from dataclasses import replace

import pytest
from reports.builders import ACCURACY, DETECTOR, HOSTILE, build, estimate, flags, hostile, rows
from support import item

from specnorm_audit._core.report import Claim, ResultTable
from specnorm_audit._reports import browser
from specnorm_audit._reports.html import as_html

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(chromium, tmp_path):
    """Opens an audit's page, and fails the test on any script error or any request for something else."""
    path, trouble, pages = tmp_path / "report.html", [], []

    def opened(audit, **options):
        path.write_bytes(as_html(audit))
        page = chromium.new_page(**options)
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not trouble


def sample():
    table = ResultTable("By model", ["Model", "Accuracy"], [["model-a", "71.5%"]], "A caption.")
    return build(
        [*flags(DETECTOR, range(25)), *flags("text.artifact", [1, 50], confidence="low", quote="guest")],
        {DETECTOR: {"accuracy": ACCURACY, "notes": ["A note."], "tables": [table]}},
        claims=[Claim("rows", "101", "100", "contradicted", "Rows: 101")],
    )


def test_the_figures_are_the_reports(show):
    page = show(sample(), java_script_enabled=False)
    text = " ".join(page.text_content("body").split())
    for expected in ("26 26.0% flagged", "25 of 100 items", "51 of 56", "3 of 304", "A note.", "71.5%", "A caption."):
        assert expected in text
    assert "have not been measured" in page.text_content("[id='rule-text.artifact']")
    assert page.locator(".claims td").all_inner_texts() == ["101", "100", "contradicted"]
    assert page.locator(".bars tr:has-text('convergent') .number").all_text_contents() == ["80", "6 7.5%"]


def test_filters_combine_and_quotes_are_marked(show):
    page = show(sample())
    assert page.inner_text("#count") == "26 items"
    page.select_option("[name=cohort]", "convergent")
    page.select_option("[name=country]", "Ghana")
    assert page.inner_text("#count") == "4 items"
    page.select_option("[name=rule]", "text.artifact")
    assert "Item 050" in page.inner_text(".item h3")
    assert page.locator("mark").all_inner_texts() == ["guest"]
    generic, specific = (half.bounding_box() for half in page.locator(".half").all())
    assert generic["y"] == specific["y"]
    page.check("[name=high]")
    assert page.locator(".item").count() == 0


def test_it_works_by_keyboard(show):
    page = show(sample())
    page.focus(f"[id='rule-{DETECTOR}'] summary")
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#count") == "25 items"
    page.press("#next", "Enter")
    assert page.inner_text("#page") == "Page 2 of 3"
    page.locator("[name=search]").press_sequentially("007")
    assert page.locator(".item").count() == 1


def test_cell_text_stays_text_and_fits_a_dark_phone(show):
    page = show(hostile(), viewport={"width": 360, "height": 740}, color_scheme="dark")
    page.evaluate("document.querySelectorAll('details').forEach(node => node.open = true)")
    assert page.evaluate("[window.hit, document.scripts.length, document.images.length]") == [None, 2, 0]
    assert page.inner_text("mark") == "<script>window.hit=1</script>"
    assert HOSTILE[:150] in page.inner_text(".item")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 25)"


def test_a_clean_page_needs_no_browser(show):
    assert "No item was flagged" in show(build()).inner_text("#items")


def test_baseline_and_waivers_are_shown(show):
    audit = build([*flags(DETECTOR, [1]), *flags(DETECTOR, [2, 3], new=False)], {DETECTOR: {"new": 1, "waived": 4}})
    page = show(replace(audit, report=replace(audit.report, gone=build(flags(DETECTOR, [9])).report.findings)))
    assert page.locator("summary .tag").all_inner_texts() == ["1 new", "4 waived"]
    assert "item 009" in page.inner_text("#gone")
    page.check("[name=fresh]")
    assert page.inner_text("#count") == "1 item"


def test_only_this_files_estimate_is_a_headline():
    own, other = (as_html(build(estimates=[estimate(digit * 64)])).split(b"<nav")[0] for digit in "0f")
    assert b"2.1%" in own
    assert b"2.1%" not in other


def test_a_large_audit_stays_small_and_says_what_it_left_out():
    long = dict.fromkeys(("statement", "evidence", "label_reasoning"), "<é" * 1000)
    audit = build(
        [*flags(DETECTOR, range(999)), *flags("text.artifact", [999])], items=[row | long for row in rows(1000)]
    )
    page = as_html(audit).decode()
    kept = browser.build_browser(audit.report, audit.data)
    assert len(page.encode()) < 10_000_000
    assert f"holds {kept.items} of the 1,000 flagged items and leaves out {1000 - kept.items}" in page
    assert "999" in [shown["id"] for shown in json.loads(kept.payload)["items"]]


def test_a_long_cell_keeps_the_quoted_words():
    audit = build(flags(DETECTOR, [0]), items=[item(situation=f"{'a ' * 50_000}Osaka{' b' * 50_000}")])
    (shown,) = json.loads(browser.build_browser(audit.report, audit.data).payload)["items"]
    assert "a Osaka b" in shown["cells"]["situation"]
    assert shown["cells"]["situation"].count("characters left out") == 2
    assert len(shown["cells"]["situation"]) < 2000
