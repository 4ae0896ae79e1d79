"""How arguments, results and errors cross the wire."""

import json
from dataclasses import dataclass
from typing import Any

from ._contents import MAX_VALUES, UNREDACTABLE, TooLarge, contents, named
from ._leaves import LEAVES

# Each value counts as this many characters, so that one allowance bounds both.
VALUE_SIZE = 16
ONLY_TEXT = {str}


class Reader:
    """Makes JSON data that holds all the text of a value."""

    def __init__(self, *, with_text: bool) -> None:
        self.is_partial = False
        """Whether a marker stands for a part of an error that could not be read."""
        self._with_text = with_text
        self._room = MAX_VALUES * VALUE_SIZE
        # By id: the objects being read, and those that led back to one. Reading those again could take for ever.
        self._circular: dict[int, object] = {}
        self._cycles = 0

    def read(self, value: Any, in_error: bool = False) -> Any:
        kind = type(value)
        self._room -= VALUE_SIZE + len(value) if kind is str else VALUE_SIZE
        if self._room < 0:
            raise TooLarge
        if kind is str or kind is int or kind is bool or value is None:
            return value
        if kind in LEAVES:
            leaf = LEAVES[kind](value)
            return self.read(leaf) if type(leaf) is str else leaf
        if id(value) in self._circular:
            self._cycles += 1
            return "[circular]"
        self._circular[id(value)], cycles = value, self._cycles
        try:
            return self._read_inside(value, in_error)
        except (TooLarge, RecursionError):
            raise
        except Exception:
            if not in_error:
                raise
            self.is_partial = True
            return UNREDACTABLE
        finally:
            if self._cycles == cycles:
                del self._circular[id(value)]

    def _read_inside(self, value: Any, in_error: bool) -> Any:
        kind = type(value)
        if kind is dict:
            inside = value if ONLY_TEXT.issuperset(map(type, value)) else named(value.items())
        else:
            inside = value if kind is list else contents(value, with_text=self._with_text)
            in_error = in_error or isinstance(value, BaseException)
        if type(inside) is dict:
            self._room -= sum(map(len, inside))
            return {name: self.read(each, in_error) for name, each in inside.items()}
        if type(inside) is list:
            return [self.read(each, in_error) for each in inside]
        return self.read(inside, in_error)


def encode(data: object) -> bytes:
    """JSON in UTF-8. A lone surrogate becomes its escape."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_read_field)
    return text.encode(errors="backslashreplace")


def _read_field(value: object) -> Any:
    """A session may be a UUID, and a cost a Decimal."""
    return Reader(with_text=False).read(value)


@dataclass(frozen=True)
class Payload:
    """A value made ready to send, or the reason that it cannot be."""

    data: Any = None
    json: bytes = b"null"
    omitted: str | None = None
    is_partial: bool = False

    def envelope(self, fields: dict[str, Any], name: str) -> bytes:
        """A request's body: `fields`, and the payload under `name`."""
        start = encode({**fields, "omitted": self.omitted, name: 0}).removesuffix(b"0}")
        return b"".join((start, self.json, b"}"))


def pack(value: Any, *, with_text: bool) -> Payload:
    reader = Reader(with_text=with_text)
    try:
        data = reader.read(value)
        return Payload(data, encode(data), is_partial=reader.is_partial)
    except (TooLarge, RecursionError):
        return Payload(omitted="too_large")
    except Exception:
        return Payload(omitted="unreadable")
