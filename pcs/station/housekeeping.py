"""What goes on with no page open: waiting orders move on, and whatever is due is erased."""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pcs.errors import PcsError
from pcs.paths import home
from pcs.settings import Settings, load_settings
from pcs.station import fulfil
from pcs.station.orders import Order, now
from pcs.station.store import Store, UnknownOrderError

INTERVAL_SECONDS = 3

_log = logging.getLogger(__name__)


def sweep(store: Store, settings: Settings) -> list[str]:
    """One round. Returns what the operator should know; one bad order never stops the rest."""
    orders, problems = store.read_all()

    @contextmanager
    def noting(subject: str) -> Iterator[None]:
        try:
            with suppress(UnknownOrderError):  # a visitor has just deleted it
                yield
        except (PcsError, OSError) as error:
            problems.append(f"{subject}: {error}")

    # Erasing comes first: it needs no other server, and it may free a full disk.
    for order in filter(lambda order: _is_due(order, settings), orders):
        with noting(f"Order {order.id}"), store.lock(order.id):
            if _is_due(store.load(order.id), settings):  # unless just reprinted
                store.withdraw(order.id)
    for order_id, folder in store.leftovers("erasing"):
        with noting(f"Order {order_id}"):
            fulfil.finish_erasing(order_id, folder)
    for _, folder in store.leftovers("incoming"):
        shutil.rmtree(folder, ignore_errors=True)
    store.drop_unused_locks()
    if (home() / "logs").exists():
        from pcs.records.log import prune

        with noting("The station's log"):
            prune(settings)
    for order in filter(lambda order: not order.printing.finished, orders):
        with noting(f"Order {order.id}"):
            if detail := fulfil.follow_print(store, settings, order.id, wait=False).printing.detail:
                problems.append(f"Order {order.id} waits. {detail}")
    # One failed try ends a round's mailing, so that a silent server cannot hold up the next round for long.
    mail_goes = True
    unsent = [order for order in orders if order.mailing.state == "waiting"]
    for order in sorted(unsent, key=lambda order: order.mailing.tried or order.created):
        with noting(f"Order {order.id}"):
            mail_goes = mail_goes and fulfil.send_mail(store, settings, order.id)
            if detail := store.load(order.id).mailing.detail:
                problems.append(f"Order {order.id}: {detail}")
    return problems


def _is_due(order: Order, settings: Settings) -> bool:
    expires = order.expires(settings.retention_hours)
    return expires is not None and expires <= now()


def start_housekeeping() -> Callable[[], None]:
    """Sweep in the background until the returned function is called, logging each problem once."""
    store, settings, stopped = Store(), load_settings(), threading.Event()

    def run(settings: Settings) -> None:
        known: list[str] = []
        while not stopped.is_set():
            problems = []
            try:
                settings = load_settings()
            except PcsError as error:  # half edited: the last good settings hold
                problems.append(str(error))
            try:
                problems += sweep(store, settings)
            except Exception as error:  # retention must outlive any one bad round
                problems.append(f"Housekeeping failed: {error!r}")
            for problem in problems:
                if problem not in known:
                    _log.warning(problem)
            known = problems
            stopped.wait(INTERVAL_SECONDS)

    threading.Thread(target=run, args=[settings], name="housekeeping", daemon=True).start()
    return stopped.set
