from datetime import timedelta

import pytest

from pcs.gates.profile import load_profile
from pcs.records.log import StationLog
from pcs.station import housekeeping
from pcs.station.orders import now
from tests.support.orders import order_request


@pytest.mark.parametrize(
    ("promised", "set_later", "hours_on", "kept"),
    [(24, 24, 23.9, True), (24, 24, 24.1, False), (24, 100, 24.1, False), (24, 1, 1.1, False)],
)
def test_retention_is_the_shorter_of_promise_and_setting(
    make_desk, monkeypatch, promised, set_later, hours_on, kept
):
    order_id = make_desk(retention_hours=promised).confirm(order_request()).id
    desk = make_desk(retention_hours=set_later)
    monkeypatch.setattr(housekeeping, "now", lambda: now() + timedelta(hours=hours_on))
    assert housekeeping.sweep(desk.store, desk.settings) == []
    assert (order_id in desk.store) == kept == any(desk.store.root.rglob("*.jpg"))


def test_a_damaged_order_is_reported_and_stops_nothing(make_desk):
    desk = make_desk(retention_hours=1e-9)
    damaged, _ = (desk.confirm(order_request()).id for _ in range(2))
    (desk.store.folder(damaged) / "order.json").write_text("{")
    [problem] = housekeeping.sweep(desk.store, desk.settings)
    assert damaged in problem and list(desk.store.folders()) == [damaged]
    desk.delete(damaged)
    assert not any(desk.store.root.rglob("*.jpg"))


def test_logs_go_with_their_order_or_when_they_are_due(make_desk):
    desk, request = make_desk(), order_request()
    ordered, left = (StationLog(load_profile("passport"), visit=visit) for visit in (request.id, ""))
    ordered.start_attempt()
    left.start_attempt()
    desk.delete(desk.confirm(request).id)
    housekeeping.sweep(desk.store, desk.settings)
    assert not ordered.folder.exists() and left.folder.exists()
    housekeeping.sweep(desk.store, make_desk(retention_hours=1e-9).settings)
    assert not left.folder.exists()
