"""The types that stand for one JSON value."""

import datetime
import ipaddress
import math
from collections import UserString
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import PosixPath, PurePath, PurePosixPath, PureWindowsPath, WindowsPath
from types import NoneType
from typing import Any
from uuid import UUID


def _decimal(value: Decimal) -> float | str:
    """A number where JSON can carry it exactly, so that budgets and bounds apply to it."""
    if not value.is_finite() or abs(value.adjusted()) > 300:
        return str(value)
    if value == value.to_integral_value():
        return int(value)
    return float(value) if Decimal(repr(float(value))) == value else str(value)


BYTES = (bytes, bytearray, memoryview)
PATHS = (PurePath, PurePosixPath, PureWindowsPath, PosixPath, WindowsPath)
ADDRESSES = (ipaddress.IPv4Address, ipaddress.IPv6Address, ipaddress.IPv4Network, ipaddress.IPv6Network)

LEAVES: dict[type, Callable[[Any], Any]] = {
    NoneType: lambda _: None,
    bool: bool,
    int: int.__int__,
    str: str.__str__,
    float: lambda value: float(value) if math.isfinite(value) else str(value),
    Decimal: _decimal,
    **dict.fromkeys(BYTES, lambda value: bytes(value).decode(errors="replace")),
    **dict.fromkeys((datetime.datetime, datetime.date, datetime.time), lambda value: value.isoformat()),
    **dict.fromkeys((datetime.timedelta, UserString, UUID, complex, Fraction, *PATHS, *ADDRESSES), str),
}
