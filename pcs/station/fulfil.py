"""Takes a stored order to its end: printed, mailed, erased.

Any process may be killed between any two lines here, and any other may carry on.
"""

import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from filelock import Timeout

from pcs.errors import PcsError
from pcs.paths import home
from pcs.settings import MAX_COPIES, Settings
from pcs.station.ipp import PrinterError
from pcs.station.orders import Order, Printing, now
from pcs.station.printer import Printer, Progress, find_printer, purge_jobs
from pcs.station.store import ORDER, PHOTO, SHEET, Store, UnknownOrderError, read_order

MAIL_RETRY = timedelta(minutes=1)
_SPOOLS = "spools.txt"


def follow_print(store: Store, settings: Settings, order_id: str, wait: bool = True) -> Order:
    """Move the order's printing on as far as it can go now, and return the order.

    Without `wait`, an order that another process is working on is returned as it stands.
    """
    with suppress(Timeout), store.lock(order_id, wait=wait):
        order = store.load(order_id)
        printing, before = order.printing, order.model_copy(deep=True)
        if not printing.finished and printing.state != "failed":
            try:
                printing.state, printing.detail = _print_once(store, settings, order)
            except PrinterError as error:
                printing.state, printing.detail = "offline", str(error)
            if order != before:
                store.save(order)
    return store.load(order_id)


def _print_once(store: Store, settings: Settings, order: Order) -> Progress:
    """The job goes in held, its id is saved, and only then is it released.

    So a job whose id was never saved has never printed and can be replaced, and one whose id
    was saved is never replaced. Releasing twice does nothing.
    """
    printing, name = order.printing, f"{_job_prefix(order.id)}{order.printing.attempt}"
    if printing.job is None:
        printer = find_printer(settings.printer)
        if printer.server not in printing.spools:
            printing.spools.append(printer.server)
            store.save(order)
        purge_jobs(printer.server, _job_prefix(order.id), "not-completed")
        sheet = (store.folder(order.id) / SHEET).read_bytes()
        printing.job = printer.submit_held(name, sheet, printing.paper, printing.copies)
        printing.server, printing.queue = printer.server, printer.queue
        store.save(order)
    printer = Printer(printing.server, printing.queue)
    if not printing.released and printer.knows(printing.job, name):
        printer.release(printing.job)
        printing.released = True
    return printer.progress(printing.job, name)


def reprint(store: Store, settings: Settings, order_id: str, copies: int | None = None) -> Order:
    """Print an order again. A job of its that still waits is withdrawn first."""
    if copies is not None and not 1 <= copies <= MAX_COPIES:
        raise PcsError(f"The number of copies must be from 1 to {MAX_COPIES}.")
    find_printer(settings.printer)
    with store.lock(order_id):
        order = store.load(order_id)
        old = order.printing
        if old.job is not None and not old.finished:
            purge_jobs(old.server, _job_prefix(order_id), "not-completed")
        order.printing = Printing(
            state="queued",
            paper=old.paper,
            copies=copies or old.copies or 1,
            attempt=old.attempt + 1,
            spools=old.spools,
        )
        store.save(order)
    return follow_print(store, settings, order_id)


def send_mail(store: Store, settings: Settings, order_id: str) -> bool:
    """Try a waiting mail, if it is time; false if that try failed.

    It has a lock of its own, so that a slow server never keeps a visitor from deleting.
    """
    from pcs.station import mail

    with suppress(Timeout, UnknownOrderError), store.lock(order_id, "mail", wait=False):
        with store.lock(order_id):
            order = store.load(order_id)
            mailing = order.mailing
            if mailing.state != "waiting" or (mailing.tried and now() - mailing.tried < MAIL_RETRY):
                return True
            photo = (store.folder(order_id) / PHOTO).read_bytes()
            # Saved first: a disk too full to note the sending must not send at every sweep.
            mailing.tried = now()
            store.save(order)
        try:
            if settings.mail is None:
                raise mail.MailError("The settings no longer name a mail server.")
            mail.send_photo(settings.mail, order, photo)
            mailing.state, mailing.detail = "sent", ""
        except mail.MailError as error:
            mailing.state = "refused" if isinstance(error, mail.RefusedError) else "waiting"
            mailing.detail = str(error)
        with store.lock(order_id):
            store.save(store.load(order_id).model_copy(update={"mailing": mailing}))
        return mailing.state != "waiting"
    return True


def erase(store: Store, order_id: str) -> bool:
    """Erase an order, its log and its print jobs. False if CUPS is away: a sweep purges them later."""
    with store.lock(order_id):
        return finish_erasing(order_id, store.withdraw(order_id))


def finish_erasing(order_id: str, folder: Path) -> bool:
    """Until the jobs are purged, the folder keeps the addresses of their servers and nothing else."""
    note = folder / _SPOOLS
    for path in folder.iterdir():
        if path.is_file() and path.name not in (ORDER, _SPOOLS):
            path.unlink()
    if (home() / "logs").exists():  # else the pipeline, which the log imports, need not load
        from pcs.records.log import forget

        forget(order_id)
    with suppress(PcsError):  # the order is damaged, or an earlier try got past this
        note.write_text("\n".join(read_order(folder).printing.spools), encoding="utf-8")
    (folder / ORDER).unlink(missing_ok=True)
    try:
        for server in note.read_text(encoding="utf-8").splitlines() if note.exists() else []:
            purge_jobs(server, _job_prefix(order_id))
    except PrinterError:
        return False
    shutil.rmtree(folder)
    return True


def _job_prefix(order_id: str) -> str:
    """CUPS logs job names, so they hold the id and never the customer's name."""
    return f"pcs-{order_id}-"
