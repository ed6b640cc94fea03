"""Keeping a frame's arithmetic on one core."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[object]:
    """On matrices this small BLAS gains nothing from threads, and they spin on the browser's core."""
    return _blas().limit(limits=1)
