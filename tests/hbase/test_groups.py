"""count and rank, on values that are not plain text."""

import pytest

from tests.program import ask, run

DAY = b"20190213"
# All of one size, and in the order of their printed text, which is not that of their bytes.
VALUES = {
    b"AA": "AA",
    b"A\x01": r"A\x01",
    b"\\n": r"\x5Cn",
    b"\xffa": r"\xFFa",
    b"aa": "aa",
    "é".encode(): "é",
}


@pytest.fixture
def table_of(make_table, gateway, client, tmp_path):
    """Makes a table with a row for each value. Returns its name, and the options that read it."""
    made = []

    def make(values, kind):
        rows = {b"%s_%d" % (DAY, i): {b"f:v": value} for i, value in enumerate(values)}
        made.append(make_table(rows))
        scheme = tmp_path / "t.scheme"
        scheme.write_text(
            f"field time time\nfield n int\nfield v {kind}\n"
            'key {fmt(time,"yyyyMMdd")}_{dec(n)}\ncolumn f:v {v}\n'
        )
        return made[-1], ["-c", gateway(), "-t", made[-1], "-s", scheme, "--by", "v", "2019-02-13"]

    yield make
    client.drop(*filter(client.exists, (f"{name}_top" for name in made)))


def stored_values(client, table):
    return {key.split(b"_", 2)[2] for key in client.scan(f"{table}_top")}


@pytest.mark.parametrize("kind", ["text", "as text", "as bytes"])
def test_equal_groups_are_in_printed_order_and_stored_as_bytes(client, table_of, kind):
    table, words = table_of(VALUES, kind)
    assert ask("count", *words).column("group") == list(VALUES.values())
    assert ask("rank", *words, "--write").column("value") == list(VALUES.values())
    assert stored_values(client, table) == set(VALUES)


def test_rank_stores_json_that_has_a_backslash(client, table_of):
    value = rb'{"a":"b\"c"}'
    table, words = table_of([value], "as json")
    run("rank", *words, "--write")
    assert stored_values(client, table) == {value}


def test_mask_hides_a_value_that_may_be_a_phone_in_hex(table_of):
    _, words = table_of([(13112341234).to_bytes(8, "big")], "as hex")
    for command in ("count", "rank"):
        assert "d8e7" in run(command, *words).out
        for form in ("table", "csv", "jsonl"):
            assert "d8e7" not in run(command, *words, "--mask", "-f", form).out
