"""`detect` on the key designs of tests/designs. docs/limits.md has the figures."""

import re

import pytest

from tests.designs import ordinary, public, unseen
from tests.designs.judge import detect, fault_in
from tests.designs.parts import Design, be, millis
from tests.paths import ROOT

# What is wrong with each design that is not found whole.
NOT_WHOLE = {
    "flume_random": "the constant word stays in the field",
    "invoice": "the constant start of the last field is taken out of it",
    "microseconds": "epoch microseconds are read as a number",
    "hash_map_spread": "the way in which HashMap mixes a hash is not tried",
    "rated_item": "a float is read as an int",
}


def case(design):
    reason = NOT_WHOLE.get(design.name)
    marks = [pytest.mark.xfail(reason=reason, strict=True)] if reason else []
    return pytest.param(design, id=design.name, marks=marks)


@pytest.mark.parametrize(
    "design", [case(design) for design in public.DESIGNS + ordinary.DESIGNS + unseen.DESIGNS]
)
def test_the_fields_and_the_salt_are_found(design):
    assert fault_in(design, *detect(design)) is None


def test_the_manual_gives_these_figures():
    published = re.findall(r"\| (\d+) of (\d+) \|", (ROOT / "docs/limits.md").read_text())
    groups = [[design.name for design in group.DESIGNS] for group in (public, ordinary, unseen)]
    assert published == [(str(len({*names} - {*NOT_WHOLE})), str(len(names))) for names in groups]


def ordered_long(number):
    return b"\x2c" + be(number + 2**63)


def host_and_number(chance):
    host, number = f"web{chance.randrange(9)}.example.com", chance.randrange(1800000, 1810000)
    return host.encode() + be(number), [host, number]


def ordered_name_and_newest_first(chance):
    name, time = chance.choice(["ann", "bob", "carol", "dmitri"]), chance.time()
    newest_first = bytes(byte ^ 0xFF for byte in ordered_long(millis(time)))
    return b"4" + name.encode() + b"\0" + newest_first, [name, time]


def ordered_number_and_name(chance):
    number, name = chance.randrange(10**6), f"u{chance.randrange(999)}"
    return ordered_long(number) + b"4" + name.encode() + b"\0", [number, name]


def postcode(chance):
    code, time = f"{chance.randrange(3000):05d}", chance.time()
    return f"{int(code) % 16:02d}_{code}_{millis(time)}".encode(), [code, time]


@pytest.mark.parametrize(
    ("write", "salt"),
    [
        (host_and_number, "none"),
        (ordered_name_and_newest_first, "none"),
        (ordered_number_and_name, "none"),
        (postcode, "formula"),
    ],
)
def test_each_field_has_the_value_that_was_written(write, salt):
    design = Design(name=write.__name__, source="", salt=salt, write=write)
    assert fault_in(design, *detect(design)) is None
