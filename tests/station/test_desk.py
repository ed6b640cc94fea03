import errno
import json
import os
import shutil
from decimal import Decimal
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcs.errors import PcsError
from pcs.settings import Settings
from pcs.station.bill import make_bill
from pcs.station.desk import ContactError, StorageError, Wording, read_contact
from pcs.station.store import folder_name
from tests.support.orders import order_request


def stored_files(desk):
    return [path for path in desk.store.root.rglob("*") if path.is_file() and path.parent.name != ".locks"]


def test_without_a_printer_the_order_is_saved_and_the_sheet_is_a_download(make_desk):
    desk, request = make_desk(), order_request(name="Şükrü Çağlar", override=True, notes={"edits": []})
    status = desk.confirm(request)
    assert (status.printing, status.mail, status.complete) == ("download", "none", True)
    folder = desk.store.root / f"Şükrü-Çağlar_{status.id}"
    assert [path.read_bytes() for path in sorted(folder.glob("shot-*.jpg"))] == request.shots
    assert (folder / "original.jpg").read_bytes() == request.original
    assert (folder / "sheet.pdf").read_bytes() == request.sheet
    order = desk.store.load(status.id)
    assert (order.chosen_shot, order.override, order.notes) == (4, True, {"edits": []})
    assert os.name != "posix" or desk.store.root.stat().st_mode & 0o077 == 0


def test_namesakes_get_a_folder_each_and_a_double_tap_only_one(make_desk):
    desk, first, second = make_desk(), order_request(name="Kim"), order_request(name="Kim")
    for request in (first, second, first):
        desk.confirm(request)
    assert set(desk.store.folders()) == {first.id, second.id}


@pytest.mark.parametrize("name", ["../x", "<b>", "=1+1", "a\r\nBcc: x", "CON", ".", "\x00\ud800", "𠀀" * 200])
def test_odd_names_stay_text_inside_the_store(make_desk, name):
    desk = make_desk()
    status = desk.confirm(order_request(name=name))
    assert {path.parent.parent for path in stored_files(desk)} == {desk.store.root}
    stored = desk.store.load(status.id).contact.name
    assert stored == {"a\r\nBcc: x": "a Bcc: x", "\x00\ud800": ""}.get(name, name)
    assert stored in status.receipt.splitlines()


@given(st.text(max_size=200))
def test_any_name_makes_one_portable_folder_name(name):
    folder = folder_name(read_contact(name).name, "7K3M9QXA")
    assert PureWindowsPath(folder).parts == (folder,)
    assert not set(folder) & set('<>:"/\\|?*. \n') and len(folder.encode()) <= 255


@pytest.mark.parametrize(
    "email",
    ["kim", "kim@", "kim@example", "a@example.org, b@example.org", "a@example.org\nBcc: b@example.org"],
)
def test_a_bad_address_is_refused(email):
    with pytest.raises(ContactError) as caught:
        read_contact(email=email)
    assert caught.value.field == "email"


@pytest.mark.parametrize(
    "change",
    [{"consent": False}, {"copies": 0}, {"copies": 6}, {"chosen": 10}, {"name": "x" * 201}, {"id": "../x"}],
)
def test_a_refused_order_stores_nothing(make_desk, change):
    desk = make_desk()
    with pytest.raises(PcsError):
        desk.confirm(order_request(**change))
    assert not stored_files(desk)


def test_a_disk_that_is_nearly_full_is_reported(make_desk, monkeypatch, tmp_path):
    desk, nearly_full = make_desk(), shutil.disk_usage(tmp_path)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with pytest.raises(StorageError, match="full"):
        desk.confirm(order_request())
    assert not stored_files(desk)


def test_a_disk_that_fills_midway_is_reported_and_a_retry_works(make_desk, monkeypatch):
    desk, request, room = make_desk(), order_request(), iter(range(5))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        desk.confirm(request)
    assert not stored_files(desk)
    assert desk.confirm(request).complete


def test_delete_leaves_nothing(make_desk):
    desk = make_desk()
    order_id = desk.confirm(order_request(name="Kim")).id
    desk.delete(order_id)
    desk.delete(order_id)
    assert not stored_files(desk)
    with pytest.raises(PcsError, match="no order"):
        desk.status(order_id)


def test_a_newer_order_is_refused_clearly(make_desk):
    desk = make_desk()
    order_id = desk.confirm(order_request()).id
    (desk.store.folder(order_id) / "order.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(PcsError, match="newer pcs"):
        desk.status(order_id)


def test_the_receipt_is_exact_and_in_the_visitors_words(make_desk):
    desk = make_desk(prices={"sheet": 0.1, "digital": 0.2}, retention_hours=1.5)
    wording = Wording(total="Summe", decimal_mark=",", retention="Nach {hours} Stunden gelöscht.")
    status = desk.confirm(order_request(copies=3, digital=True, wording=wording))
    assert status.bill.total == Decimal("0.5")
    lines = [" ".join(line.split()) for line in status.receipt.splitlines()]
    assert {"Photo sheet: 3 × 0,10 EUR 0,30 EUR", "Summe 0,50 EUR", "Nach 1,5 Stunden gelöscht."} <= set(
        lines
    )


@given(st.integers(0, 10**9), st.integers(0, 5), st.sampled_from(["EUR", "JPY", "KWD"]))
def test_the_total_shown_is_never_rounded(thousandths, copies, currency):
    price = thousandths / 1000  # a float, as TOML gives it
    bill = make_bill(Settings(prices={"sheet": price, "digital": price}, currency=currency), copies, True)
    assert Decimal(bill.money(bill.total).split()[0]) * 1000 == thousandths * (copies + 1)
