"""--mask, on phones as people and other programs write them."""

import json
import re
import unicodedata

import pytest

from tests.program import ask, printed, run

PHONES = [
    "415-555-0123",
    "(415) 555-0123",
    "+1 415 555 0123",
    "415.555.0123",
    "+44 20 7946 0958",
    "131_1234_1234",
    "(131) 1234 1234",
    "１３１１２３４１２３４",  # noqa: RUF001
    "131\N{EN DASH}1234\N{EN DASH}1234",
    "131\N{NO-BREAK SPACE}1234\N{NO-BREAK SPACE}1234",
    "131\N{ZERO WIDTH SPACE}1234\t1234",
    "13,112,341,234",
]
WHEN = "2019-02-13 12:12:12"
# The groups that a mask must hide, once escapes are undone and digits made plain.
SECRET = re.compile("415|555|0123|7946|0958|131|1234|13,112")


def plain(text):
    """With JSON's escapes and \\xNN undone, and every digit in ASCII."""
    text = text.replace("\\\\", "\\").replace("\\x5C", "\\")
    data = re.sub(rb"\\x([0-9A-F]{2})", lambda m: bytes([int(m[1], 16)]), text.encode())
    text = re.sub(r"\\u(\w{4})", lambda m: chr(int(m[1], 16)), data.decode(errors="replace"))
    return unicodedata.normalize("NFKC", text)


@pytest.fixture(scope="module")
def table(make_table):
    rows = {
        phone.encode(): {
            b"f:to": phone.encode(),
            b"f:doc": json.dumps({"to": phone}).encode(),
            b"f:when": WHEN.encode(),
            b"f:" + phone.encode(): b"x",
        }
        for phone in PHONES
    }
    return make_table(rows, sorted(rows)[1:])


@pytest.fixture
def scheme(tmp_path):
    path = tmp_path / "t.scheme"
    path.write_text("field id text\nfield to text\nkey {id}\ncolumn f:to {to}\n")
    return path


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_no_command_shows_a_phone(gateway, table, scheme, form):
    where = ["-c", gateway(), "-t", table]
    keys = [printed(phone.encode()) for phone in PHONES]
    for words in (
        ["scan", *where, "--full-scan"],
        ["scan", *where, "--full-scan", "--wide", "--as", "auto"],
        ["scan", *where, "--full-scan", "--decode", "-s", scheme, "--as", "f=text"],
        ["count", *where, "--full-scan", "--by", "to", "-s", scheme],
        ["describe", *where],
        ["decode", "-s", scheme, *keys],
    ):
        assert SECRET.search(plain(run(*words, "-f", form).out))
        masked = run(*words, "-f", form, "--mask")
        assert SECRET.findall(plain(masked.out + masked.err).replace(table, "")) == []
        assert words[0] != "scan" or masked.out.count(WHEN) >= len(PHONES)


def test_a_message_shows_no_phone():
    for phone in PHONES:
        result = run("lookup", "-c", "demo", f"{phone}x", "2019-02", "--mask", code=2)
        assert "***" in result.err
        assert SECRET.findall(plain(result.err)) == []


def test_a_snapshot_holds_no_phone(cluster, gateway, table, tmp_path):
    path = tmp_path / "masked.json"
    where = ["-c", gateway(), "-t", table, "--metrics", cluster.metrics]
    run("snapshot", *where, "--mask", path, code=None)
    starts = ask("regions", "-c", f"file:{path}").column("start")
    assert len(starts) == len(PHONES)
    assert SECRET.findall(plain("\n".join(starts))) == []


def test_detect_does_not_cut_a_phone_into_fields_that_are_too_short_to_hide(tmp_path):
    keys = [f"{200 + i}-555-{i * 37 % 10000:04d}" for i in range(300)]
    path = tmp_path / "found.scheme"
    path.write_text(run("detect", "--keys", "-", stdin="\n".join(keys).encode()).out)
    (row,) = ask("decode", "-s", path, "--mask", "415-555-0123").rows
    assert list(row["fields"].values()) == ["***-***-*123"]
