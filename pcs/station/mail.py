"""The digital copy by mail, through the operator's SMTP server and always over TLS."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from functools import partial

from pcs.errors import PcsError
from pcs.paths import home
from pcs.settings import MailSettings
from pcs.station.orders import Order

TIMEOUT_SECONDS = 20


class MailError(PcsError):
    """The mail did not go, and may go later."""


class RefusedError(MailError):
    """The server will never take mail for this address."""


@contextmanager
def connect(settings: MailSettings) -> Iterator[smtplib.SMTP]:
    """An encrypted connection, signed in. Whatever goes wrong on it raises `MailError`."""
    implicit = settings.security == "tls"
    address = settings.host, settings.port or (465 if implicit else 587)
    try:
        context = ssl.create_default_context(cafile=settings.ca_file and home() / settings.ca_file)
        dial = partial(smtplib.SMTP_SSL, context=context) if implicit else smtplib.SMTP
        with closing(dial(*address, timeout=TIMEOUT_SECONDS)) as server:
            if not implicit:
                server.starttls(context=context)
            if settings.username:
                server.login(settings.username, settings.password.get_secret_value())
            yield server
            with suppress(OSError):  # the mail has gone, however the goodbye ends
                server.quit()
    except (OSError, UnicodeError) as error:
        kind_of_error = RefusedError if _no_such_mailbox(error) else MailError
        raise kind_of_error(f"Mail through {address[0]}:{address[1]} failed: {error}") from error


def _no_such_mailbox(error: Exception) -> bool:
    """Status 5.7.x is about us (relaying, signing in), which the operator can still mend."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused):
        return False
    [(code, text)] = error.recipients.values()
    return code in (501, 550, 551, 553) and not text.startswith(b"5.7.")


def send_photo(settings: MailSettings, order: Order, photo: bytes) -> None:
    mailbox, _, domain = order.contact.email.rpartition("@")
    try:
        recipient = Address(username=mailbox, domain=domain.encode("idna").decode())
    except UnicodeError as error:
        raise RefusedError(f"{domain} is not a domain name.") from error
    message = EmailMessage()
    message["From"] = settings.sender
    message["To"] = recipient
    message["Subject"] = order.mailing.subject
    message["Date"] = formatdate(localtime=True)
    # Always the same, so that a mailbox can drop the second copy if a kill makes us send twice.
    message["Message-ID"] = f"<pcs-{order.id}@{parseaddr(settings.sender)[1].rpartition('@')[2]}>"
    message.set_content(order.mailing.body, cte="quoted-printable")
    message.add_attachment(photo, "image", "jpeg", filename=f"photo-{order.id}.jpg")
    with connect(settings) as server:
        server.send_message(message)
