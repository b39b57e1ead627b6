"""The report, opened from its file in headless Chromium."""

import json
import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from olive_verified.ledger import write_report

pytestmark = pytest.mark.slow

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Page(webdriver.Chrome):
    def one(self, selector):
        return self.find_element("css selector", selector)

    def all(self, selector):
        return self.find_elements("css selector", selector)

    def words(self, selector):
        """The text, whether or not it is folded away."""
        return " ".join(self.one(selector).get_property("textContent").split())

    def press(self, *keys):
        ActionChains(self).send_keys(*keys).perform()

    def shown(self):
        return [e.get_attribute("id")[6:] for e in self.all(".claim") if e.is_displayed()]

    def emulate(self, *, width=1200, scheme="light"):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, "--no-sandbox"] if is_root else FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with Page(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture(scope="module")
def address(varied, tmp_path_factory):
    return write_report(varied, tmp_path_factory.mktemp("report")).as_uri()


@pytest.fixture
def page(browser, address):
    """Whatever a test does, the console stays empty and nothing but the page is fetched."""
    browser.get("about:blank")
    browser.get_log("performance")
    browser.emulate()
    browser.get(address)
    yield browser
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert {request["request"]["url"].partition("#")[0] for request in requests} == {address}


def test_each_claim_shows_its_verdict(page):
    assert {name: page.one(f"#claim-{name} > summary .badge").text for name in page.shown()} == {
        "theorem-1": "tested",
        "lemma-1": "proved",
        "above": "failed",
        "alone": "not-run",
        "bad": "failed",
        "unknown": "undecided",
        "book": "cited",
    }
    assert "A check failed." in page.one("#status").text
    assert "it rests on bad, whose verdict is failed" in page.words("#claim-above")
    for words in ("the solver gave up", "No module named 'absent'", "test_unshown"):
        assert words in page.words("#troubles")
    assert "test_optional" not in page.words("#troubles")


def test_every_link_leads_to_one_place(page):
    ids = page.execute_script("return [...document.querySelectorAll('[id]')].map(e => e.id)")
    links = page.execute_script(
        "return [...document.querySelectorAll('a')].map(a => a.getAttribute('href'))"
    )
    assert len(ids) == len(set(ids))
    assert "#erratum-theorem-1--sign" in links
    assert set(links) <= {f"#{name}" for name in ids}


def test_text_stays_text(page, markup):
    for place in ("h1", "#claim-lemma-1 .parts", "#claim-theorem-1 .check ul", "#main-theorem"):
        assert markup in page.words(place)
    assert f"ValueError: {markup}\\ud800" in page.words("#troubles")
    assert page.all("img") == []


def test_a_check_shows_its_lines_and_its_helpers(page, shared_suite):
    source = (shared_suite.root / "proofs/test_it.py").read_text(encoding="utf-8").split("\n")
    page.one("#claim-lemma-1 > summary").click()
    page.one("#claim-lemma-1 .check summary").click()
    lines = re.findall(r"^(\d+)(.*)", page.one("#claim-lemma-1 pre").text, re.M)
    starts = [text.split()[0][:7] for _, text in lines]
    assert starts == ["@proves", "def", "def", "return", "TEXT", "def"]  # UNUSED is left out.
    assert all(source[int(number) - 1] == text for number, text in lines)
    assert f"proofs/test_it.py:{lines[0][0]}" in page.one("#claim-lemma-1 .check").text


def test_the_errata_are_fair(page):
    assert "first arXiv version" in page.one("#errata").text
    assert "By 1 of the 3 errata" in page.one("#main-theorem").text
    apart = [card.get_attribute("id") for card in page.all("#artefacts .erratum")]
    assert apart == ["erratum-lemma-1--prime"]
    shown, unshown = page.one("#erratum-theorem-1--sign"), page.one("#erratum-above--unshown")
    assert "edge-case false-as-printed bears on the main theorem" in shown.text
    assert "did not confirm" not in shown.text
    assert "main theorem not affected" in unshown.text
    assert "did not confirm" in unshown.text


def test_the_filter_narrows_the_list_and_a_link_undoes_it(page):
    page.one("input").send_keys("SO lemma", Keys.ENTER)
    assert (page.shown(), page.one("output").text) == (["lemma-1"], "1 of 7 shown")
    page.one("input").clear()
    for _ in range(2):  # The second time, the address does not change.
        Select(page.one("select")).select_by_visible_text("failed")
        assert page.shown() == ["above", "bad"]
        page.one(".node[data-id=book]").click()
        WebDriverWait(page, 20).until(lambda _: page.one("#claim-book .statement").is_displayed())


def test_the_keyboard_traces_the_graph_and_opens_a_claim(page):
    page.execute_script("arguments[0].focus()", page.one(".node[data-id=theorem-1]"))
    page.press(Keys.TAB)
    lit = {node.get_attribute("data-id") for node in page.all(".node.lit")}
    assert lit == {"theorem-1", "lemma-1", "book"}
    page.press(Keys.ENTER)
    summary = page.one("#claim-lemma-1 > summary")
    WebDriverWait(page, 20).until(lambda _: page.switch_to.active_element == summary)
    assert page.one("#claim-lemma-1 .statement").is_displayed()
    page.press(Keys.SPACE)
    assert not page.one("#claim-lemma-1 .statement").is_displayed()


def test_an_address_opens_its_claim(page, address):
    page.get("about:blank")
    page.get(f"{address}#claim-bad")
    assert page.one("#claim-bad .statement").text == "bad is so."


def test_the_figures_are_drawn(page):
    heights = [point.rect["y"] + point.rect["height"] / 2 for point in page.all(".point")]
    bound, supremum = (page.one(f".{name} path").rect["y"] for name in ("printed", "supremum"))
    assert bound < supremum < heights[5] < heights[1] < heights[0]
    assert "0.4581228" in page.one("#shrink table").text
    widths = [float(e.get_dom_attribute("rx")) for e in page.all("#run figure:first-child .after")]
    assert len(widths) == len(page.all("#run .round")) >= 2
    assert widths[-1] < widths[0]


def test_it_fits_a_phone_with_everything_open(page):
    page.emulate(width=320)
    page.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    too_wide = "return [...document.querySelectorAll('html, .list')].filter(e => "
    assert page.execute_script(too_wide + "e.scrollWidth > e.clientWidth)") == []


def luminance(colour):
    """WCAG's, for a colour like #abc or #aabbcc."""
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    shares = [byte / 255 for byte in bytes.fromhex(digits)]
    red, green, blue = (s / 12.92 if s < 0.04 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_scheme_has_enough_contrast(page, scheme):
    page.emulate(scheme=scheme)

    def level(name):
        script = f"return getComputedStyle(document.body).getPropertyValue('--{name}')"
        return luminance(page.execute_script(script)) + 0.05

    assert (level("page") < level("ink")) == (scheme == "dark")
    grounds = [level(name) for name in ("page", "card", "well")]
    for name in ("ink", "soft", "accent", "green", "teal", "blue", "amber", "purple", "red"):
        ink = level(name)
        assert all(max(ink / ground, ground / ink) >= 4.5 for ground in grounds), name
