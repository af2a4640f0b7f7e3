"""Functions of the scheme language where Java's way is not the obvious one."""

import pytest

from tests.program import ask, run

FIELDS = "field s text\nfield t time\n"
DAY = "t=2019-02-13 12:00:00"


@pytest.fixture
def scheme(tmp_path):
    def with_key(template):
        path = tmp_path / "test.scheme"
        path.write_text(f"{FIELDS}key {template}\n")
        return ["-s", path]

    return with_key


@pytest.mark.parametrize(
    ("expression", "key"),
    [
        (r'dec(jhash("a\xE4\xB8b"))', "2124838"),
        (r'dec(jhash("\xF0\x9F\x98"))', "65533"),
        (r'dec(oldjhash("a\xE4\xB8b"))', "67898561"),
        (r'dec(oldjhash("\xF0\x9F\x98"))', "65074269"),
        ("dec(jhash(jsub(s,0,2)))", "774889"),
        ("dec(jsubhash(s,0,2))", "774889"),
        ("sub(s,0,2)", r"\xE5\xBC"),
        ("fmt(t,\"yyyy''MM\")", "2019'02"),
        ('fmt(t,"yyMMdd")', "190213"),
    ],
)
def test_values(scheme, expression, key):
    assert ask("key", *scheme(f"{{{expression}}}_{{dec(len(s))}}"), "s=张三丰", DAY).column(
        "key"
    ) == [f"{key}_9"]


def test_half_a_character_is_refused(scheme):
    assert "jsubhash()" in run("key", *scheme("{jsub(s,0,2)}"), "s=a😀", code=2).err


def test_keys_are_read_back(scheme):
    keys = [r"700101_\xE4\xB8\x89\xE5\xBC\xA0", "691231_ba"]
    assert ask("decode", *scheme('{fmt(t,"yyMMdd")}_{jrev(s)}'), *keys).column("fields") == [
        {"s": "张三", "t": "1970-01-01 00:00:00"},
        {"s": "ab", "t": "2069-12-31 00:00:00"},
    ]


@pytest.mark.parametrize(
    ("period", "days"),
    [("1999-12..2000-01", ["991201", "000131"]), ("1970..2069", ["700101", "991231", "690101"])],
)
def test_a_scan_across_a_century_misses_nothing(scheme, period, days):
    scans = ask("plan", *scheme('{s}_{fmt(t,"yyMMdd")}'), "s=a", f"t={period}").rows
    for day in days:
        assert any(scan["start"] <= f"a_{day}" < scan["stop"] for scan in scans)
