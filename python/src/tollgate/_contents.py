"""What each kind of Python object holds, one level deep. Reading and rebuilding both take their rules from here."""

import collections
import dataclasses
import inspect
import json
import traceback
from collections.abc import AsyncIterable, Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sized
from enum import Enum
from functools import lru_cache
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple, cast

from ._leaves import LEAVES

MAX_VALUES = 16_000_000
UNREDACTABLE = "[REDACTED:unredactable]"


class Unreadable(Exception):
    """What the object holds cannot be seen without using it up."""


class TooLarge(Exception):
    """The served policy sets the real limits. The client's only bound its own work."""


PLAIN = (str, int, bytes, bytearray, dict, list, tuple, set, frozenset)
# The `str` and `repr` of these show nothing but what is read of them anyway.
TRANSPARENT = {object, SimpleNamespace, collections.OrderedDict, collections.defaultdict, collections.deque}
TRANSPARENT |= {collections.Counter, *PLAIN, *LEAVES}
TRANSPARENT_MODULES = ("enum", "numpy", "pydantic.main")
# The ways to make text of an object, by the methods that decide each.
TEXT_FORMS: dict[Callable[[Any], str], tuple[str, ...]] = {
    str: ("__str__",),
    repr: ("__repr__", "__repr_args__"),
    format: ("__format__",),
}
CODE = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
NOTHING = object()


def is_model(value: object) -> bool:
    """Whether it is a pydantic model. The package does not depend on pydantic."""
    return hasattr(type(value), "__pydantic_fields_set__")


def is_named_tuple(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _shows_more(kind: type, method_name: str) -> bool:
    owner = next((base for base in kind.__mro__ if method_name in vars(base)), object)
    if owner in TRANSPARENT or owner.__module__ in TRANSPARENT_MODULES:
        return False
    method = inspect.unwrap(vars(owner)[method_name])
    # Enums borrow their methods, and named tuples and dataclasses have theirs written for them.
    is_borrowed = getattr(method, "__module__", None) in ("enum", "collections")
    return not (is_borrowed or getattr(method, "__qualname__", "").startswith("__create_fn__"))


class _Layout(NamedTuple):
    """What is the same for all instances of a class."""

    slots: list[str]
    fields: list[str]
    """A dataclass's."""
    text_forms: list[Callable[[Any], str]]
    """Those that someone wrote by hand."""
    has_body: bool
    """Whether an instance may be more than its attributes."""


@lru_cache(maxsize=1024)
def _layout(kind: type) -> _Layout:
    slotted = [vars(base) for base in kind.__mro__ if "__slots__" in vars(base)]
    return _Layout(
        [name for names in slotted for name, each in names.items() if isinstance(each, MemberDescriptorType)],
        [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else [],
        [form for form, methods in TEXT_FORMS.items() if any(_shows_more(kind, name) for name in methods)],
        issubclass(kind, (Enum, Iterable, AsyncIterable, Awaitable, *LEAVES)) or hasattr(kind, "tolist"),
    )


def attributes(value: Any) -> dict[str, Any]:
    """What an instance stores. A private attribute that is no plain data, such as a connection, is machinery."""
    kind: type = type(value)
    stored = dict(getattr(value, "__dict__", ()))
    declared: Collection[str]
    if is_model(value):
        stored |= value.__pydantic_extra__ or {}
        declared = set(stored)
        stored |= value.__pydantic_private__ or {}
    else:
        slots, declared, *_ = _layout(kind)
        stored |= {name: getattr(value, name) for name in (*slots, *declared) if hasattr(value, name)}
    return {
        name: each for name, each in stored.items() if name[:1] != "_" or name in declared or isinstance(each, PLAIN)
    }


def _computed(model: Any) -> dict[str, Any]:
    """What a pydantic model adds as it is serialised."""
    hooks = model.__pydantic_decorators__
    computed = {name: getattr(model, name) for name in hooks.computed_fields}
    if hooks.model_serializers or hooks.field_serializers:
        computed["model_dump()"] = model.model_dump()
    return computed


def named(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """Entries under the names that JSON needs. Keys that read alike, such as 1 and "1", are numbered."""
    entries: dict[str, Any] = {}
    for key, value in pairs:
        name = key if type(key) is str else json.dumps(key, default=repr) if type(key) is tuple else _name_of(key)
        while name in entries:
            name += f"#{len(entries)}"
        entries[name] = value
    return entries


def _name_of(key: object) -> str:
    return str(contents(key, with_text=True))


def _body(value: Any) -> Any:
    """What an object is apart from its attributes: one value, a list, entries, or `NOTHING`."""
    kind: type = type(value)
    if isinstance(value, Enum):
        return value.value
    if leaf := next((base for base in kind.__mro__ if base in LEAVES), None):
        return LEAVES[leaf](value)
    if is_model(value):
        return _computed(value)
    if is_named_tuple(value):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, Iterator | AsyncIterable | Awaitable):
        raise Unreadable
    if hasattr(kind, "tolist"):
        return value.tolist()
    if not isinstance(value, Iterable):
        return NOTHING
    if not isinstance(value, Sized):
        raise Unreadable
    if len(value) > MAX_VALUES:
        raise TooLarge
    if isinstance(value, Mapping):
        return named(value.items())
    # Database rows and data frames are not mappings, but have keys.
    return named(dict(cast(Any, value)).items()) if hasattr(kind, "keys") else list(value)


def _error_contents(error: BaseException) -> dict[str, Any]:
    """All that a formatted traceback or a handler can show. Notes are attributes, and a group's members are `args`."""
    if error.__suppress_context__:
        # `raise ... from` hid it, so it is let go instead of being held against the error.
        error.__context__ = None
    chain = {"__cause__": error.__cause__, "__context__": error.__context__}
    return {
        "name": type(error).__name__,
        "message": str(error),
        "repr": repr(error),
        "args": error.args,
        "stack": "".join(traceback.format_tb(error.__traceback__)),
        "attributes": attributes(error),
        **{name: link for name, link in chain.items() if link is not None},
    }


def contents(value: Any, *, with_text: bool) -> Any:
    """What an object holds: a list or a dict of values that are yet to be read, or one such value.

    Args:
        with_text: Adds what a hand-written `__str__` or `__repr__` gives, since frameworks show that to the model.
    """
    kind: type = type(value)
    if kind in LEAVES:
        return LEAVES[kind](value)
    if isinstance(value, BaseException):
        return _error_contents(value)
    if isinstance(value, CODE):
        return repr(value)
    if hasattr(kind, "raise_for_status") and hasattr(value, "status_code"):
        # A response of httpx or requests, which their errors carry.
        return {"status_code": value.status_code, "headers": dict(value.headers), "text": value.text}
    if hasattr(kind, "itertext"):
        # An XML element keeps its text where no attribute lists it.
        return {"tag": value.tag, "attrib": dict(value.attrib), "text": [value.text, *value, value.tail]}

    layout = _layout(kind)
    body = _body(value) if layout.has_body else NOTHING
    extras = {} if isinstance(value, Enum) else attributes(value)
    forms = layout.text_forms
    if body is NOTHING and not extras:
        if not forms and (getattr(value, "__dict__", None) or layout.slots):
            raise Unreadable
        if not with_text or not forms:
            return str(value)
        if len(forms) == 1:
            return forms[0](value)
    if with_text and forms:
        extras |= {f"{form.__name__}()": form(value) for form in forms}
    if body is NOTHING:
        return extras
    if not extras:
        return body
    entries = body if type(body) is dict else {"value": body}
    return named([*entries.items(), *(pair for pair in extras.items() if entries.get(pair[0], NOTHING) is not pair[1])])
