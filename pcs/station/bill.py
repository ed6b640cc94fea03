"""What an order costs, in exact decimals."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from pcs.errors import PcsError
from pcs.settings import Settings

# ISO 4217 currencies that are not written with two decimals.
_DECIMALS = dict.fromkeys(("CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF"), 0)
_DECIMALS |= dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)


class Line(BaseModel, frozen=True):
    item: Literal["sheet", "digital"]
    quantity: int
    price: Decimal

    @property
    def amount(self) -> Decimal:
        return self.quantity * self.price


class Bill(BaseModel, frozen=True):
    lines: tuple[Line, ...]
    currency: str

    @property
    def total(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    def money(self, amount: Decimal, decimal_mark: str = ".") -> str:
        return f"{self.number(amount).replace('.', decimal_mark)} {self.currency}"

    def number(self, amount: Decimal) -> str:
        """Such as "7.50". It never rounds: a price finer than the currency keeps its digits."""
        needed = -int(amount.normalize().as_tuple().exponent)
        decimals = max(needed, _DECIMALS.get(self.currency.upper(), 2))
        return f"{amount:.{decimals}f}"


def make_bill(settings: Settings, copies: int, digital: bool) -> Bill:
    if not 0 <= copies <= settings.max_copies:
        raise PcsError(f"An order can have 0 to {settings.max_copies} sheets, not {copies}.")
    lines = (
        Line(item="sheet", quantity=copies, price=settings.prices.sheet),
        Line(item="digital", quantity=int(digital), price=settings.prices.digital),
    )
    return Bill(lines=tuple(line for line in lines if line.quantity), currency=settings.currency)
