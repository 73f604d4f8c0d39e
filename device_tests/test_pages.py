"""The report and the evaluation in a real browser. It takes a `chromium` on the PATH."""

import csv
import shutil

import pytest
from playwright.sync_api import sync_playwright

from commands import run
from tracks import DAY, HOUR, MONDAY

SCRIPT = "<script>"
# The last ones would leave an attribute or an SVG title, and stretch a page that did not wrap.
NAMES = (SCRIPT, "\"'><img src=lost.png onerror=alert(1)>", "</title></svg><script>alert(1)</script>", "W" * 200)
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "install Chromium, such as Debian's package chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "people").mkdir()
    for person in ("ann", "bob"):
        with (folder / "people" / f"{person}.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("start", "end", "mode", "place", "category", "purpose", "lat", "lon", "type"))
            for number in range(60):
                start, name = MONDAY + number * DAY / 4, NAMES[number % 4]
                writer.writerow((start, start + HOUR, "walk", "", "", "", "", "", ""))
                writer.writerow(
                    (start + HOUR, start + 6 * HOUR, "", name, name, name, -12 - number % 4 / 50, -77, "shop")
                )
    (folder / "people" / f"{SCRIPT}.csv").write_text("no history")
    for command in (
        "wherenext demo",
        "wherenext report people/ann.csv --weeks 2",
        "wherenext-trainer evaluate people --out . --jobs 1",
    ):
        result = run(*command.split(), cwd=folder)
        assert result.returncode == 0, result.stderr
    return folder


def visit(browser, path, width=1200):
    """The loaded page, and all that it asked for or complained of."""
    page, heard = browser.new_page(viewport={"width": width, "height": 800}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what, event=event: heard.append(f"{event}: {what}"))
    page.on("request", lambda request: request.is_navigation_request() or heard.append(f"request: {request.url}"))
    page.goto(path.as_uri())
    return page, heard


def test_a_request_and_an_error_would_be_heard(browser, tmp_path):
    (path := tmp_path / "page.html").write_text("<img src=lost.png><script>throw Error()</script>")
    assert {line.split(":")[0] for line in visit(browser, path)[1]} == {"request", "console", "pageerror"}


@pytest.mark.parametrize("width", [1200, 340])
@pytest.mark.parametrize("name", ["wherenext-demo.html", "wherenext-report.html", "evaluation.html"])
def test_a_page_loads_in_silence_and_fits_the_width(browser, pages, name, width):
    page, heard = visit(browser, pages / name, width)
    assert heard == []
    assert page.locator("section").count() >= 4
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("wherenext-report.html", ["#forecast", "#weeks", "#places"]),
        ("evaluation.html", ["#categories_low", "#skipped"]),
    ],
)
def test_names_show_as_text(browser, pages, name, parts):
    page, _ = visit(browser, pages / name)
    assert [part for part in parts if SCRIPT in page.locator(part).inner_text()] == parts
    assert page.locator("script, img, [onerror]").count() == 0


def test_the_looks_of_events_differ_without_colour_vision(browser, pages):
    """Two looks must differ in their texture, or by a clear step of lightness."""
    page, _ = visit(browser, pages / "wherenext-demo.html")
    looks = ["home", "work", "school", "shop", "food", "leisure", "other", "walk", "bike", "car", "transit"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        seen = page.evaluate(
            """looks => looks.map(look => {
                const probe = document.body.appendChild(document.createElement("i"));
                probe.className = look;
                const style = getComputedStyle(probe), [red, green, blue] = style.backgroundColor.match(/\\d+/g);
                return [style.backgroundImage.replace(/rgba?\\(.*?\\)/g, ""), .21 * red + .72 * green + .07 * blue];
            })""",
            looks,
        )
        for index, (texture, grey) in enumerate(seen):
            assert all(texture != other or abs(grey - other_grey) > 35 for other, other_grey in seen[:index]), looks[
                index
            ]
