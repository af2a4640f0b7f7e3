"""`doctor` passes only the checks that it has made."""

from tests.hbase import calls
from tests.program import ask


def test_the_fit_of_a_scheme(gateway, make_table, client):
    table = make_table({})

    def level():
        rows = ask("doctor", "-c", gateway(), "-t", table, "-s", "calls").rows
        return next(row["level"] for row in rows if row["check"] == "scheme")

    assert level() == "note"
    client.put(table, calls.generate(15, 20).items())
    assert level() == "ok"
    client.put(table, [(b"000_stray", {b"f:dur": b"1"})])
    assert level() == "warn"
