"""The walk-through of docs/analyst.md, in Chromium."""

import csv
import json
import urllib.error
import urllib.request

import pytest

from pcs.cli import main
from tests.support.runs import write_samples


def settle(page):
    page.wait_for_selector('.pcs-inspector[data-busy="false"]')


def click(page, selector):
    page.locator(selector).first.click()
    settle(page)


def test_pcs_check_gives_the_verdicts_that_the_page_predicted(
    start_server, open_page, tmp_path, capsys, monkeypatch
):
    folder = write_samples(tmp_path / "refused", "neutral", "smiling", tilts=(11, 12, 13, 24))
    server = start_server(folder, command="inspect", home=tmp_path / "home")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            server.page("inspector").split("?")[0]
        )
    page = open_page(server.page("inspector"))

    commonest = page.locator(".failures tr[data-gate]").first
    assert commonest.get_attribute("data-gate") == "roll"
    click(page, ".failures tr[data-gate]")
    page.wait_for_selector(".tile img[src]")
    assert page.locator(".tile").count() == 4
    click(page, ".tile")
    page.wait_for_selector('dialog .pcs-panels[data-panel="orientation"]:not([data-drawn="0"])')
    assert "tilt-11.jpg" in page.inner_text("dialog h2") and "Tilt" in page.inner_text(".values .fail")
    page.keyboard.press("w")
    settle(page)
    assert '"should_pass":true' in (server.home / "marks.jsonl").read_text()

    click(page, "dialog >> text=Move this limit")
    handle = page.locator("#handle-high")
    box = handle.bounding_box()
    low, high, now = (float(handle.get_attribute(name)) for name in ("min", "max", "value"))
    start, end = (box["x"] + 12 + (box["width"] - 24) * (at - low) / (high - low) for at in (now, 18))
    page.mouse.move(start, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(end, box["y"] + 50, steps=4)
    page.wait_for_selector('[data-passing="4"]')  # while the handle is still held
    page.mouse.up()
    settle(page)
    assert page.locator('[data-region="flips"] .tile').count() == 3
    page.fill('input[name="name"]', "relaxed")
    click(page, "text=Save profile")

    click(page, '[name="tab-export"]')
    with page.expect_download() as download:
        click(page, "text=Download the CSV")
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    predicted = {row["file"]: row["verdict"] for row in rows}
    monkeypatch.setenv("PCS_HOME", str(server.home))
    main(["check", str(folder), "--profile", "relaxed", "--json"])
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert {line["file"]: line["verdict"] for line in lines} == predicted
    assert list(predicted.values()).count("pass") == 4
    assert not page.errors and not page.outside_requests


def test_a_visitor_gets_the_samples_and_their_own_files(start_server, open_page, tmp_path):
    folder = write_samples(tmp_path / "mine", "smiling")
    server = start_server(env={"PCS_INSPECT": "1", "PCS_INSPECT_PATH": str(folder)})
    page = open_page(server.page("inspector"))
    assert page.inner_text(".pcs-inspector h1") == "Built-in samples"
    click(page, '[name="tab-open"]')
    assert not page.locator('input[name="path"]').count()
    files = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "me.jpg"));
            return transfer;
        }""",
        list((folder / "smiling.jpg").read_bytes()),
    )
    page.dispatch_event(".pcs-inspector", "drop", {"dataTransfer": files})
    page.wait_for_selector("h1:text('Dropped files')")
    click(page, '[name="tab-gallery"]')
    page.wait_for_selector('.tile.fail[title^="me.jpg"] img[src]')
    assert not page.errors and not page.outside_requests
