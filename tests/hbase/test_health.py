"""`health` names each trouble of a real HBase, and the commands that it prints cure it."""

import re
import time
import uuid

import pytest

from tests.hbase.troubles import Troubles, open_shell
from tests.program import ask, run, wait_until

KINDS = ["thrift1", "thrift2", "rpc"]
PATIENT = ["--budget", "60"]
# For each table: its check, its first region, and words of the evidence.
EXPECTED = {
    "offline_region": ("offline-region", 1, "regions 1 and 2 are on no server"),
    "hole": ("hole", None, "no region for the keys from 'c' to 'd'. A server still has"),
    "lost_region": ("hole", None, "no region for the keys from 'd' on"),
    "overlap": ("overlap", 0, "regions 0 and 1 both have the keys from 'b' to 'c'"),
    "disabled_table": ("disabled-table", None, "is disabled"),
    "many_files": ("many-files", 0, "has 4 store files"),
    "large_region": ("large-region", 0, "at the table's MAX_FILESIZE of 2.0M"),
    "empty_regions": ("empty-regions", 4, "5 regions (4, 5, 6, ...) of 9 are empty"),
    "uneven_servers": ("uneven-servers", 0, "has 8 of the table's 8 regions"),
    "delete_markers": ("delete-markers", 1, "delete markers, from 'b0"),
    "odd_timestamps": ("odd-timestamps", 2, "looks like microseconds"),
    "large_cells": ("large-cells", 3, "'f:v' of the row 'd-photo' has 6.0M"),
    "wide_rows": ("wide-rows", 1, "'b-all' has at least"),
}
SAMPLED = ["delete_markers", "odd_timestamps", "large_cells", "wide_rows"]
NEEDS_SETTINGS = ["many_files", "large_region"]
FAILS = ["offline-region", "hole", "overlap"]


@pytest.fixture(scope="module")
def shell(cluster, client):
    with open_shell(cluster) as function:
        yield function


@pytest.fixture(scope="module")
def health(cluster, gateway):
    def findings(kind, *words, code=None):
        """Without `not-checked`."""
        rows = ask("health", "-c", gateway(kind), "--metrics", cluster.metrics, *words, code=code)
        return [row for row in rows.rows if row["check"] != "not-checked"]

    return findings


@pytest.fixture(scope="module")
def tables(client, shell, health):
    """The name of the table that has each trouble."""
    prefix = f"h{uuid.uuid4().hex[:6]}_"
    names = {trouble: prefix + trouble for trouble in ["sound", *EXPECTED]}
    try:
        for trouble, table in names.items():
            getattr(Troubles(shell, client), trouble)(table)
        # The master hears of a change with a server's next report.
        wanted = {names[trouble] for trouble in EXPECTED if trouble not in SAMPLED}
        wait_until(lambda: wanted <= {row["table"] for row in health("thrift2")})
        yield names
    finally:
        client.drop(*client.tables(f"{prefix}.*"))


@pytest.mark.parametrize("kind", KINDS)
def test_one_line_for_each_trouble_worst_first(tables, health, kind):
    found = [row for row in health(kind, code=1) if row["table"] in tables.values()]
    # Thrift1 does not show the limits that a table sets for itself.
    unseen = SAMPLED + (NEEDS_SETTINGS if kind == "thrift1" else [])
    wanted = {tables[name]: rest for name, rest in EXPECTED.items() if name not in unseen}
    assert sorted(row["table"] for row in found) == sorted(wanted)
    for row in found:
        check, region, words = wanted[row["table"]]
        assert (row["check"], row["region"]) == (check, region)
        assert row["level"] == ("fail" if check in FAILS else "warn")
        assert words in row["text"]
    assert [row["level"] for row in found] == sorted(row["level"] for row in found)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("trouble", SAMPLED)
def test_troubles_in_the_cells(tables, health, kind, trouble):
    [row] = health(kind, "-t", tables[trouble], *PATIENT, code=0)
    check, region, words = EXPECTED[trouble]
    assert (row["check"], row["region"], row["level"]) == (check, region, "warn")
    assert words in row["text"]


@pytest.mark.parametrize("kind", KINDS)
def test_markers_are_counted(client, tables, health, kind):
    [row] = health(kind, "-t", tables["delete_markers"], *PATIENT)
    deleted = 8000 - len(client.scan(tables["delete_markers"]))
    counted = re.search(r"region 1 has at least ([\d,]+) delete markers", row["text"])
    assert int(counted[1].replace(",", "")) == deleted


@pytest.mark.parametrize("kind", KINDS)
def test_a_sound_table_gives_none(tables, health, kind):
    assert health(kind, "-t", tables["sound"], *PATIENT, code=0) == []
    assert health(kind, "-t", "calls", *PATIENT, code=0) == []


def test_it_says_what_it_could_not_check(tables, gateway, cluster):
    def unchecked(kind, table, *words):
        result = ask("health", "-c", gateway(kind), "-t", tables[table], *words, code=None)
        return " ".join(row["text"] for row in result.rows if row["check"] == "not-checked")

    assert "no load figures" in unchecked("thrift2", "many_files")
    assert "not possible through Thrift1" in unchecked(
        "thrift1", "sound", "--metrics", cluster.metrics
    )
    assert "/conf" in unchecked("rpc", "sound")
    assert "because some regions cannot be read" in unchecked("rpc", "offline_region")


@pytest.mark.parametrize("kind", KINDS)
def test_long_list_of_tables(tables, gateway, cluster, kind):
    rows = ask("tables", "--long", "-c", gateway(kind), "--metrics", cluster.metrics).rows
    by_name = {row["table"]: row for row in rows}
    large, disabled = by_name[tables["large_region"]], by_name[tables["disabled_table"]]
    assert (large["regions"], large["state"]) == (1, "enabled")
    assert 4_500_000 <= large["size"] <= 6 << 20
    assert (disabled["regions"], disabled["state"], disabled["size"]) == (4, "disabled", None)
    assert by_name[tables["offline_region"]]["size"] is None


def test_a_report_has_the_findings(tables, gateway, cluster, tmp_path):
    page = tmp_path / "report.md"
    where = ["-c", gateway(), "--metrics", cluster.metrics, "-t", tables["many_files"]]
    run("report", *where, "-n", "1", page)
    assert "has 4 store files" in page.read_text()
    assert "major_compact '" in page.read_text()


def test_the_printed_commands_cure_it(client, shell, tables, health, gateway, cluster):
    """It comes last, since it leaves no trouble for the others."""
    where = ["-c", gateway("rpc"), "--metrics", cluster.metrics, *PATIENT]
    in_text = ["lost_region", "odd_timestamps"]
    curable = [trouble for trouble in EXPECTED if trouble not in [*in_text, "wide_rows"]]
    for trouble in curable:
        shell(run("health", *where, "-t", tables[trouble], "--commands", code=None).out)
    for trouble in in_text:
        [row] = health("rpc", "-t", tables[trouble], *PATIENT)
        assert row["command"] is None
        shell(row["text"].split("in hbase shell: ")[1])

    for trouble in curable + in_text:
        wait_until(lambda table=tables[trouble]: health("rpc", "-t", table, *PATIENT) == [])
    rows = {"offline_region": 2000, "hole": 2000, "odd_timestamps": 2000, "empty_regions": 2400}
    for trouble, count in (rows | {"overlap": 90, "lost_region": 90}).items():
        assert len(client.scan(tables[trouble])) == count
    assert len(client.scan(tables["large_cells"])[b"d-photo"][b"f:v"]) == 6 << 20


@pytest.mark.slow
def test_a_table_that_has_just_been_made_is_sound(make_table, gateway, cluster):
    """The servers' pages lack HBase's own figures for a moment after a region opens."""
    where = ["-c", gateway(), "--metrics", cluster.metrics, "-t", make_table({}, [b"m"])]
    until = time.monotonic() + 6
    while time.monotonic() < until:
        assert ask("health", *where, *PATIENT).rows == []
