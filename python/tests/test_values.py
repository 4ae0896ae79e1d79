import io
import sqlite3
from collections import Counter, OrderedDict, UserDict, UserString, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from functools import partial
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from uuid import UUID
from xml.etree import ElementTree

import httpx
import pytest
from pydantic import AnyUrl, BaseModel, ConfigDict, PrivateAttr, computed_field, field_serializer
from support import ANA, MARKER, SECRET, SSN

from tollgate import GateRefusal

Pair = namedtuple("Pair", "name note")
Colour = Enum("Colour", {"RED": "red"})
Level = IntEnum("Level", {"LOW": 1})
Address = StrEnum("Address", {"ANA": ANA})


@dataclass(frozen=True, slots=True)
class Customer:
    note: object
    balance: Decimal = Decimal("19.90")


class Account(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)
    note: object = None
    opened: date = date(2020, 1, 2)
    _memo: str = PrivateAttr("")


class Computes(BaseModel):
    @computed_field
    def ssn(self) -> str:
        return SSN


class Serialises(BaseModel):
    number: int = 1

    @field_serializer("number")
    def look_up(self, _):
        return SSN


@dataclass
class Talkative:
    number: int = 1

    def __str__(self):
        return f"Customer {SSN}"


@dataclass
class Quiet:
    note: str = field(repr=False)


class Private:
    __slots__ = ("__note",)

    def __init__(self, note):
        self.__note = note


def showing(base, method, *args):
    return type("Showing", (base,), {method: lambda _: f"SSN {SSN}"})(*args)


def with_memo():
    account = Account()
    account._memo = SSN
    return account


def row(value):
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    found = connection.execute("select ? as note", [value]).fetchone()
    connection.close()
    return found


def passed(gate, value):
    return gate.run("tool", {}, lambda: value)


ORDINARY = [
    None,
    2**80,
    1.0,
    float("nan"),
    "caf\u00e9 \U0001f600 \ud800",
    Decimal("19.90"),
    Decimal("0.1234567890123456789012345"),
    Decimal("NaN"),
    Decimal("1e999999"),
    datetime(2020, 1, 2, tzinfo=UTC),
    timedelta(days=1),
    UUID("9f1c2b7e-aaaa-4bbb-8ccc-ddddeeeeffff"),
    Path("/srv/report"),
    b"\x89PNG\x00\xff",
    Colour.RED,
    Level.LOW,
    {1: "a", "1": "b", None: "c", (1, 2): "d", date(2020, 1, 2): "e", Colour.RED: "f"},
    {frozenset({1})},
    range(3),
    Customer([Pair("a", "b")]),
    Account(note=AnyUrl("https://example.com"), more=1),
    SimpleNamespace(),
    object(),
    row("hello"),
    len,
]


@pytest.mark.parametrize("value", ORDINARY, ids=lambda value: type(value).__name__)
def test_what_passes_untouched_comes_back_as_it_was(gate, value):
    assert passed(gate, value) is value
    assert passed(gate, [value, SSN])[1] == MARKER


HOLDERS = {
    "key": {SSN: 1},
    "tuple key": {(1, SSN): 1},
    "object key": {Customer(SSN): 1},
    "keys that read alike": {1: SSN, "1": "other"},
    "mappings": [OrderedDict(a=SSN), defaultdict(str, a=SSN), Counter([SSN]), UserDict(a=SSN)],
    "proxy": MappingProxyType({"a": SSN}),
    "collections": [deque([SSN]), {"a": SSN}.values()],
    "namespace": SimpleNamespace(note=SSN),
    "private slot": Private(SSN),
    "field left out of repr": Quiet(SSN),
    "str": Talkative(),
    "repr": showing(object, "__repr__"),
    "format": type("Formats", (), {"__format__": lambda *_: SSN})(),
    "user string": UserString(SSN),
    "xml": ElementTree.fromstring(f"<a><b/>{SSN}</a>"),
    "str of a dict": showing(dict, "__str__"),
    "repr of a list": showing(list, "__repr__"),
    "str of a str": showing(str, "__str__", "plain"),
    "repr of an int": showing(int, "__repr__", 1),
    "str of a date": showing(date, "__str__", 2020, 1, 2),
    "computed field": Computes(),
    "serialiser": Serialises(),
    "extra field": Account(more=SSN),
    "private attribute": with_memo(),
    "path": Path(f"/files/{SSN}/a.pdf"),
    "url": AnyUrl(f"https://example.com/?ssn={SSN}"),
    "enum": Enum("Known", {"ANA": SSN}).ANA,
    "partial": partial(print, SSN),
    "row": row(SSN),
    "response": httpx.Response(200, text=SSN),
    "returned error": ValueError(SSN),
    "bytes after a BOM": f"\ufeffSSN {SSN}".encode(),
}


@pytest.mark.parametrize("name", HOLDERS)
def test_whatever_holds_or_shows_a_finding_is_redacted(gate, name):
    result = passed(gate, HOLDERS[name])
    assert result is not HOLDERS[name]
    assert SSN not in f"{result} {result!r}"
    again = gate.screen("tool", result)
    assert again.allowed and again.decision is None


@pytest.mark.parametrize(
    "make",
    [
        lambda text: (text, Decimal("1.10"), date(2020, 1, 2), 1.0, Colour.RED),
        lambda text: {10: text, 2: {text}, "b": [frozenset({text})]},
        lambda text: Customer(Pair("Ana", text)),
        lambda text: Account(note=[Customer(text)], more=text),
        lambda text: f"\u00e9 {text}".encode(),
        lambda text: bytearray(text.encode()),
    ],
)
def test_a_redacted_copy_keeps_its_types_and_leaves_the_original(gate, make):
    original = make(SSN)
    result = passed(gate, original)
    assert (type(result), result) == (type(original), make(MARKER))
    assert original == make(SSN)


def test_a_copy_does_not_lead_back_to_the_original(gate):
    parent = {"ssn": SSN, "children": []}
    parent["children"].append({"parent": parent})
    assert passed(gate, parent) == {"ssn": MARKER, "children": [{"parent": "[circular]"}]}


def test_objects_that_all_know_each_other_are_read_once(gate):
    people = [SimpleNamespace(name="Ana") for _ in range(30)]
    for person in people:
        person.friends = list(people)
    assert passed(gate, people) is people
    people[-1].name = SSN
    assert SSN not in str(passed(gate, people))


def test_a_card_number_is_found_in_a_decimal(gate):
    assert passed(gate, {"card": Decimal("4111111111111111")}) == {"card": "[REDACTED:credit_card]"}


def test_binary_data_with_a_finding_is_replaced_whole(gate):
    assert passed(gate, b"\xff\x00 SSN " + SSN.encode()) == b"[REDACTED:unredactable]"


def test_a_flagged_result_comes_back_as_it_was(workspace, gate):
    workspace.push(policies=[{"type": "output_scan", "categories": ["ssn"], "pii_action": "FLAG"}])
    value = [Customer(SSN), 2**80, 1e20, {10: "a", 2: "b"}]
    completion = gate.screen("tool", value)
    assert completion.decision.record["findings"] and completion.result is value


def test_a_secret_in_bytes_withholds_the_result(gate):
    with pytest.raises(GateRefusal, match="OUTPUT_BLOCKED"):
        passed(gate, Customer(SECRET.encode()))


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


UNSEEN = {
    "generator": lambda: {"rows": (SSN for _ in range(1))},
    "file": lambda: io.StringIO(SSN),
    "lazy iterable": lambda: showing(object, "__iter__"),
    "wrapper of a private object": lambda: Private(SimpleNamespace(ssn=SSN)),
    "failing str": lambda: type("Broken", (), {"__str__": lambda _: int(SSN)})(),
    "huge range": lambda: range(10**12),
    "one string many times": lambda: ["x" * 10**6] * 10**6,
    "deep": lambda: nested(5000),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_what_cannot_be_read_is_withheld_and_its_call_closed(workspace, gate, name):
    with pytest.raises(GateRefusal, match="withheld") as raised:
        gate.run("tool", {}, UNSEEN[name])
    assert SSN not in str(raised.value)
    assert len(workspace.outcomes()) == 1


def test_arguments_reach_the_policy_in_their_plain_form(gate):
    assert gate.check("refund", {"amount": Decimal("60.50")})
    assert gate.check("refund", {"amount": Decimal("39.51")}).reason_codes == ["BUDGET_EXCEEDED"]
    assert gate.turn(f"Write to {ANA}, about https://example.com/a") and gate.taint("web")
    assert gate.check("send_email", {"to": [Address.ANA, AnyUrl("https://example.com/a")]})
    assert not gate.check("post", {"body": Account(note=Quiet(SECRET))})
