"""The dashboard in headless Chromium. scripts/test-dashboard runs it."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import archives
import pytest
from playwright.sync_api import expect, sync_playwright

VIEWS = ["overview", "versus", "crossovers", "ceilings", "matrix", "peers", "history"]
HOSTILE = """=a_b|c "d" 'e' </script><!--<script><img src=x onerror=alert(1)>&amp;#?""" + "W" * 60
PHONE = {"width": 360, "height": 740}


def hostile(folder):
    """Every text that a file can hold is HOSTILE, in every view."""
    rng = random.Random(1)

    def row(backend, seconds, impl="tuned"):
        made = archives.row(HOSTILE, backend, seconds, rng, impl=impl)
        made["cell"].update(flags=HOSTILE, command=HOSTILE, code_hash=HOSTILE)
        made["rate"]["bound"] = HOSTILE
        return {**made, "algo": HOSTILE, **({"device": HOSTILE} if backend == "gpu" else {})}

    rows = [row("cpu", 1), row("gpu", 0.1)]
    peer = {**row("cpu", 0, HOSTILE), "peer": {"version": HOSTILE}}
    pair = {"base": 0, "other": 1, "ratio": 1, "low": 1, "high": None, "functions": [HOSTILE]}
    curve = {"op": None, "sizes": [10**6], "compared": 10**6, "compute": 10**6}
    parts = [
        {"results": [*rows, peer, archives.failed(row("cpu", 1, "plain"), HOSTILE)]},
        {"matrix": [{"rows": [0, 1], "pairs": [{**pair, "same_code": True, "same_speed": None}]}]},
        {"crossovers": [{**curve, "total": None, "cold": None}]},
    ]
    for number, part in enumerate(parts):
        archives.write(folder, number, rows, cpu=HOSTILE, commit=f"{HOSTILE}{number}", **part)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    work = tmp_path_factory.mktemp("dashboard")
    archives.eventful(work / "eventful")
    archives.write(work / "empty", 0, [])
    hostile(work / "hostile")
    inputs = {name: work / name for name in ("eventful", "empty", "hostile")}
    inputs["real"] = Path(__file__).parents[2] / "results"
    for name, folder in inputs.items():
        command = [os.environ["ASSAY_BENCH"], "dashboard", folder, "--out", work / "sites" / name]
        subprocess.run(command, check=True)
    return {name: (work / "sites" / name / "index.html").as_uri() for name in inputs}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, sites):
    """A page that fails its test on any console message, dialog or request beyond itself."""
    page = browser.new_page()
    page.set_default_timeout(10_000)
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url in sites.values() or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def each_view(page, site):
    for view in VIEWS:
        page.goto(f"{site}#{view}")
        content = page.locator(f"[data-view={view}]")
        text = content.inner_text()
        assert not any(word in text for word in ("NaN", "undefined", "Infinity", "[object")), view
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        yield content


@pytest.mark.parametrize("phone", [False, True])
def test_every_view_of_the_published_results(page, sites, phone):
    if phone:
        page.set_viewport_size(PHONE)
    for content in each_view(page, sites["real"]):
        assert content.locator("canvas, .has-tip").count() > 0


def test_a_file_with_no_rows(page, sites):
    for content in each_view(page, sites["empty"]):
        assert content.locator(".empty").count() == 1


def test_names_stay_text(page, sites):
    page.set_viewport_size(PHONE)
    for content in each_view(page, sites["hostile"]):
        assert HOSTILE in content.inner_text()
        for target in content.locator(".has-tip").all():
            target.focus()
            assert HOSTILE in page.locator("#tooltip").inner_text()
        assert page.locator("img").count() == 0
    page.select_option("[name=algo]", HOSTILE)
    page.reload()
    expect(page.locator("[name=algo]")).to_have_value(HOSTILE)
    expect(page.locator("canvas").first).to_be_visible()


def test_filters_live_in_the_address(page, sites):
    page.goto(sites["eventful"] + "#versus")
    expect(page.locator("td.name")).to_have_count(4)
    page.get_by_label("Search").press_sequentially("steady gpu")
    page.reload()
    expect(page.locator("td.name")).to_have_count(1)
    page.get_by_role("link", name="History").click()
    expect(page.locator("canvas")).to_have_count(1)
    page.goto(sites["eventful"] + "#versus?machine=unknown")
    page.get_by_role("link", name="Clear them").click()
    expect(page.locator("td.name")).to_have_count(4)


def test_pages_and_the_machine_filter(page, sites):
    page.goto(sites["real"] + "#history")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of")
    (key,) = page.select_option("[name=machine]", index=2)
    expect(page.locator(".pager")).to_contain_text("Page 1 of")
    name = page.locator(f"option[value='{key}']").text_content()
    assert all(name in text for text in page.locator(".card").all_inner_texts())


def test_a_regression_links_to_its_history(page, sites):
    page.goto(sites["eventful"])
    for words in ("drifted", "out of memory", f"ran without the {archives.CARD}", "% slower at"):
        expect(page.locator("td.wide", has_text=words)).to_have_count(1)
    page.get_by_role("link", name="stepping").click()
    expect(page.locator("mark")).to_have_text(["-O3", "-O2"])
    page.go_back()
    expect(page.locator("[data-view=overview]")).to_be_visible()


def test_tooltips_give_the_compile_line(page, sites):
    page.goto(sites["eventful"] + "#versus?q=steady")
    page.locator(".bar").last.hover()
    expect(page.locator("#tooltip code")).to_contain_text("-c gpu/sorting/tuned.cpp")
    page.keyboard.press("Escape")
    expect(page.locator("#tooltip")).to_be_hidden()
    page.goto(sites["eventful"] + "#history?q=steady+cpu")
    page.locator("[data-view=history] canvas").hover()
    expect(page.locator("#tooltip code")).to_contain_text("-c cpu/sorting/tuned.cpp")


def test_the_theme_follows_the_system_until_it_is_chosen(page, sites):
    page.emulate_media(color_scheme="dark")
    page.goto(sites["eventful"])
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Light").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
