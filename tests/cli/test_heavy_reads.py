"""A heavy table in the demo, and in the files that are saved from it."""

import pytest

from tests.program import ask, run

DEMO = "demo:large-gets"


@pytest.mark.parametrize("saving", [["snapshot"], ["record", "--for", "2s"]])
def test_a_saved_file_keeps_the_verdict(tmp_path, saving):
    path = tmp_path / "saved"
    run(*saving, "-c", DEMO, path)
    top = ask("top", "--by", "table", "-c", f"file:{path}")
    assert "Table attachments is heavy" in top.err
    assert top.column("table") == ["attachments", "calls"]
    assert 5_000_000 < top.rows[0]["bytes"] < 45_000_000
    servers = ask("top", "--by", "server", "-c", f"file:{path}", "-t", "attachments")
    assert servers.column("regions") == [1] * 4
    assert (servers.rows[0]["server"], servers.rows[0]["bytes"]) == ("rs3", top.rows[0]["bytes"])
