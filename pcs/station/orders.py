"""An order as it is stored: who, what, and how far printing and mailing have come."""

import re
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, BaseModel, JsonValue

from pcs.errors import PcsError
from pcs.station.bill import Bill

VERSION = 1
MAX_CONTACT_LENGTH = 200
ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that can be misread on a receipt
ID_LENGTH = 8

PrintState = Literal[
    "none",  # no sheet was ordered
    "download",  # there is no printer: the visitor takes the PDF
    "queued",
    "printing",
    "printed",
    "paused",  # this and the next three go on by themselves once the printer is seen to
    "out_of_paper",
    "attention",  # a jam, an open cover, no ink
    "offline",
    "failed",  # cancelled, aborted or lost in CUPS: only the operator may print it again
]
MailState = Literal["none", "waiting", "sent", "refused"]

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_EMAIL = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*@([^\W_][\w-]*\.)+[^\W_][\w-]+")


class ContactError(PcsError):
    """A contact detail that the visitor must correct. `field` is "name", "email" or "phone"."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def new_id() -> str:
    return "".join(secrets.choice(ID_LETTERS) for _ in range(ID_LENGTH))


def now() -> datetime:
    return datetime.now(UTC)


def one_line(text: str) -> str:
    """Typed text without line breaks, control codes or direction overrides; all else stays."""
    overrides = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    kept = (
        " " if unicodedata.category(each) in ("Cc", "Cs") else each
        for each in text
        if unicodedata.bidirectional(each) not in overrides
    )
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


class Contact(BaseModel, frozen=True):
    name: str = ""
    email: str = ""
    phone: str = ""


def read_contact(name: str = "", email: str = "", phone: str = "") -> Contact:
    """Tidy what a visitor typed; each detail may be empty. Raises `ContactError`."""
    typed = {"name": name, "email": email, "phone": phone}
    for field, text in typed.items():
        if len(text) > MAX_CONTACT_LENGTH:
            raise ContactError(field, f"The {field} may have {MAX_CONTACT_LENGTH} characters at most.")
    contact = Contact(**{field: one_line(text) for field, text in typed.items()})
    if contact.email and not _EMAIL.fullmatch(contact.email):
        raise ContactError("email", "Give one email address, such as name@example.org.")
    return contact


class Printing(BaseModel):
    state: PrintState = "none"
    detail: str = ""  # for the operator
    paper: str = ""
    copies: int = 0
    attempt: int = 1  # each reprint is a new one
    server: str = ""
    queue: str = ""
    job: int | None = None
    released: bool = False
    spools: list[str] = []  # every CUPS server that may hold the sheet

    @property
    def finished(self) -> bool:
        return self.state in ("none", "download", "printed")


class Mailing(BaseModel):
    state: MailState = "none"
    detail: str = ""
    subject: str = ""
    body: str = ""
    tried: AwareDatetime | None = None


class Order(BaseModel):
    version: int = VERSION
    id: str
    created: AwareDatetime  # also when the visitor's consent was recorded
    completed: AwareDatetime | None = None
    retention_hours: float  # as promised to this visitor
    contact: Contact
    bill: Bill
    document: str
    chosen_shot: int  # counted from 1, as in the files' names
    override: bool = False
    notes: dict[str, JsonValue] = {}
    printing: Printing
    mailing: Mailing

    def note_completion(self) -> None:
        waiting = not self.printing.finished or self.mailing.state == "waiting"
        self.completed = None if waiting else self.completed or now()

    def expires(self, retention_hours: float) -> datetime | None:
        """Never while it waits, and never later than promised, whatever the setting has become."""
        hours = min(self.retention_hours, retention_hours)
        return self.completed and self.completed + timedelta(hours=hours)
