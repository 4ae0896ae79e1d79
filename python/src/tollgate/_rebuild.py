"""Gives the gate's sanitised copy the Python types of the original, where that brings nothing unscanned with it."""

import dataclasses
from contextlib import suppress
from enum import Enum
from typing import Any

from ._contents import UNREDACTABLE, attributes, contents, is_model, is_named_tuple
from ._leaves import BYTES, LEAVES
from ._payload import Reader


def rebuild(original: Any, copy: Any) -> Any:
    """Only unchanged leaves are taken from the original. Any container of its own might lead back to what was found."""
    if type(original) in LEAVES or isinstance(original, Enum):
        if _reads_as(original, copy):
            return original
        return _bytes_like(original, copy) if isinstance(original, BYTES) else copy
    if not isinstance(copy, list | dict):
        return copy
    inside = contents(original, with_text=True)
    if type(inside) is not type(copy):
        return copy
    if isinstance(copy, list):
        return _sequence_like(original, [rebuild(*pair) for pair in zip(inside, copy, strict=True)])
    fields = {name: rebuild(inside[name], each) if name in inside else each for name, each in copy.items()}
    if isinstance(original, BaseException):
        return _error_like(original, fields)
    if type(original) is dict:
        keys = {name: key for name, key in zip(inside, original, strict=True) if type(key) in LEAVES}
        return {keys.get(name, name): each for name, each in fields.items()}
    with suppress(Exception):
        instance = _instance_like(original, fields)
        # What its own code computes, such as `str()`, must now say just what the gate let pass.
        if fields.keys() == attributes(instance).keys() or _reads_as(instance, copy):
            return instance
    return fields


def _reads_as(value: object, copy: object) -> bool:
    return bool(Reader(with_text=True).read(value) == copy)


def _bytes_like(original: bytes | bytearray | memoryview, text: str) -> object:
    try:
        bytes(original).decode()
    except UnicodeDecodeError:
        # They are not text, and a part cannot be replaced without damaging the rest.
        text = UNREDACTABLE
    return type(original)(text.encode())


def _sequence_like(original: object, items: list[Any]) -> object:
    if type(original) in (tuple, set, frozenset):
        with suppress(TypeError):
            return type(original)(items)  # type: ignore[call-arg]
    return items


def _instance_like(original: Any, fields: dict[str, Any]) -> object:
    """No constructor or validator runs: a marker need not fit a field's type."""
    if is_named_tuple(original):
        return original._make(fields[name] for name in original._fields)
    stored = {name: fields[name] for name in attributes(original)}
    instance = object.__new__(type(original))
    if is_model(original):
        parts = ("__dict__", "__pydantic_extra__", "__pydantic_private__")
        stored = {part: _among(getattr(original, part), stored) for part in parts}
        stored["__pydantic_fields_set__"] = set(original.__pydantic_fields_set__)
    elif not dataclasses.is_dataclass(original):
        raise TypeError("Only a class that declares its fields can be rebuilt from them.")
    for name, value in stored.items():
        object.__setattr__(instance, name, value)
    return instance


def _among(names: dict[str, Any] | None, stored: dict[str, Any]) -> dict[str, Any] | None:
    return None if names is None else {name: stored[name] for name in names if name in stored}


def _error_like(original: BaseException, fields: dict[str, Any]) -> BaseException:
    """A new error that the same handlers catch. It has no traceback, whose frames hold the tool's variables."""
    message = fields["message"]
    for kind in type(original).__mro__:
        if not issubclass(kind, BaseException):
            continue
        with suppress(Exception):
            error = _fill(kind, fields)
            if _says(error, message):
                return error
            # Its message comes from state that a copy cannot have, as an `OSError`'s does.
            texts = {"__str__": lambda _: message, "__repr__": lambda _: fields["repr"], "__module__": kind.__module__}
            return _fill(type(kind.__name__, (kind,), texts), fields)
    return RuntimeError(message)


def _says(error: BaseException, message: str) -> bool:
    with suppress(Exception):
        return str(error) == message
    return False


def _fill(kind: type[BaseException], fields: dict[str, Any]) -> BaseException:
    error = kind.__new__(kind, *fields["args"])
    error.args = fields["args"]
    chain = {name: fields[name] for name in ("__context__", "__cause__") if isinstance(fields.get(name), BaseException)}
    for name, value in (fields["attributes"] | chain).items():
        object.__setattr__(error, name, value)
    return error
