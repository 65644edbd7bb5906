"""The report in headless Chromium. Every test also checks for console messages and network requests."""

import os
import shutil
from xml.etree import ElementTree

import pytest

import motifsmith
from motifsmith.core.alphabet import PROTEIN
from motifsmith.render.glyphs import GLYPHS

LETTERS = {outline: letter for letter, outline in GLYPHS.items()}
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    page, problems, address = browser.new_page(offline=True), [], (tmp_path / "report.html").as_uri()
    page.set_default_timeout(20_000)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("request", lambda request: request.url == address or problems.append(request.url))

    def show_result(result):
        result.save(tmp_path)
        page.goto(address)
        return page

    yield show_result
    page.close()
    assert problems == []


def visible_logos(card):
    """For each logo on show, its letters and their distances from the left edge of the window."""
    script = (
        "svg => [...svg.querySelectorAll('[transform^=matrix]')].map(p => [p.getAttribute('d'), p.getScreenCTM().e])"
    )
    logos = [logo.evaluate(script) for logo in card.locator(".view svg:visible").all()]
    return [("".join(LETTERS[outline] for outline, _ in logo), [left for _, left in logo]) for logo in logos]


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_text()


def test_known_motif_is_aligned_beneath_on_either_strand(show, made_result):
    card = show(made_result()).locator("#motif-1")
    for expected, shift in ((("GATTACA", "CCGATTACAC"), 2), (("TGTAATC", "GTGTAATCGG"), 1)):
        (motif, motif_lefts), (known, known_lefts) = visible_logos(card)
        assert (motif, known) == expected
        assert motif_lefts == pytest.approx(known_lefts[shift : shift + 7], abs=0.5)
        card.get_by_role("button", name="Reverse complement").click()


def test_downloads_hold_what_the_output_files_do(show, made_result, tmp_path):
    page = show(made_result())
    for label, name in (("All motifs (MEME)", "motifs.meme"), ("Table (TSV)", "motifs.tsv")):
        assert downloaded(page, page.get_by_text(label)) == (name, (tmp_path / name).read_text())
    sites = [downloaded(page, link)[1] for link in page.get_by_text("Sites (BED)").all()]
    assert "".join(sites) == (tmp_path / "sites.bed").read_text()

    card = page.locator("#motif-2")
    card.get_by_text("Reverse complement").click()
    name, drawing = downloaded(page, card.get_by_text("Logo (SVG)"))
    assert name == "x-CCAAT_reverse.svg"
    assert "".join(LETTERS.get(part.get("d"), "") for part in ElementTree.fromstring(drawing)) == "ATTGG"


def test_overview_sorts_by_values_too_small_for_a_float(show, made_result):
    page = show(made_result(significant=(False, True)))
    for order in (["2", "1"], ["1", "2"]):
        page.get_by_role("button", name="E-value").click()
        assert page.locator(".overview td:first-child").all_inner_texts() == order


@pytest.mark.parametrize("label", ["<script>", "\"'><b id=bold>{{1+1}}&amp;<!--"])
def test_names_are_shown_as_text(show, made_result, label):
    page = show(made_result(label=label))
    assert page.locator("h1").inner_text() == f"Motifs in {label}.fa"
    assert page.locator("#motif-1 h2").inner_text().strip() == f"{label}-GATTACA {label}"
    assert f"{label}-name {label}-id, {label}-family" in page.locator(".view figcaption").first.inner_text()
    assert f"3 of {label} skipped" in page.locator(".notice").inner_text()
    assert f"{label}0"[:20] in page.get_by_label("Map of the sites").text_content()
    assert page.locator("#motif-1").get_attribute("data-id") == f"{label}-GATTACA"
    assert (page.locator("script").count(), page.locator("#bold").count()) == (2, 0)


@pytest.mark.parametrize("options", [{"label": "a-long-name" * 9}, {"alphabet": PROTEIN}, {"significant": ()}])
def test_a_phone_needs_no_sideways_scrolling(show, made_result, options):
    page = show(made_result(**options))
    page.set_viewport_size({"width": 360, "height": 640})
    page.get_by_text("Inputs and options").click()
    assert page.get_by_text("SHA-256").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_print_shows_both_strands_and_no_buttons(show, made_result):
    page = show(made_result())
    page.emulate_media(media="print")
    assert [word for word, _ in visible_logos(page.locator("#motif-2"))] == ["CCAAT", "ATTGG"]
    assert page.locator(".button:visible").count() == 0


def test_report_of_a_real_run(show):
    page = show(motifsmith.discover(motifsmith.simulate("TGACGTCATTG", count=40, length=60).sequences, threads=1))
    assert page.locator(".lead").inner_text().startswith("1 significant motif in 40 DNA sequences of 60 letters")
    assert page.get_by_role("img", name="Plot of sites").is_visible()
