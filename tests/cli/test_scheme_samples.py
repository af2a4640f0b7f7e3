"""The scheme language as users have stored it."""

from tests.paths import ROOT
from tests.program import ask, run

SAMPLE = ROOT / "tests/formats/statements-2.scheme"
DAY = r"\xC7\x027@\x01Q"  # 2019-01-01, as Phoenix wrote it in an index


def test_optional_parts_of_a_key():
    keys = [DAY + r"\x00a\x00\x80\x00\x00\x05", r"\x00a\x00"]
    assert ask("decode", "-s", SAMPLE, *keys).column("fields") == [
        {"day": "2019-01-01 00:00:00", "name": "a", "NAME": 5, "paid": None},
        {"day": None, "name": "a", "NAME": None, "paid": None},
    ]
    assert (
        ask("key", "-s", SAMPLE, "day=2019-01-01 00:00:00.000", "name=a", "NAME=5").column("key")
        == keys[:1]
    )
    assert ask("plan", "-s", SAMPLE, "day=2019").column("start") == [DAY]


def test_a_default_needs_its_column(tmp_path):
    (tmp_path / "scheme").write_text("field k text\nkey {k}\ndefault f:q 1\n")
    assert "put a column statement" in run("plan", "-s", tmp_path / "scheme", "a", code=2).err
