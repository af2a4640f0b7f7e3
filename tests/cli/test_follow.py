"""--follow on the demo's traffic, and what it refuses."""

import itertools
import subprocess
from datetime import datetime
from subprocess import PIPE

import pytest

from tests.follower import NOTE, followers
from tests.paths import CHECKED
from tests.program import ask, environment, run, wait_until

SCAN = ("scan", "-c", "demo", "--prefix", "176_", "--follow")
LOOKUP = ("lookup", "-c", "demo", "-s", "calls", "13112341234", "2019-02", "--follow")


@pytest.mark.slow
def test_each_call_of_the_hot_phone_comes_once():
    """The demo gives its calls one second after another."""
    words = ("lookup", "-c", "demo:hot-phone", "12099990000", "this month", "--follow")
    rows = ask(*words, "--limit", "13000").rows
    times = sorted(datetime.fromisoformat(row["fields"]["time"]) for row in rows)
    assert len(times) == 13000
    assert {(b - a).total_seconds() for a, b in itertools.pairwise(times[:12900])} == {1}


def test_a_table_and_csv_have_one_header_and_come_at_once():
    with followers() as follow:
        words = ("scan", "-c", "demo:even", "--prefix", "17", "--written", "1s", "--keys-only")
        table, csv = follow(*words), follow(*words, "-f", "csv")
        for follower, header in ((table, "KEY"), (csv, "key")):
            follower.hear()
            there = len(follower.lines)
            wait_until(lambda: len(follower.lines) > there + 50)  # noqa: B023
            follower.stop()
            assert follower.lines[0] == header
            assert len(set(follower.lines)) == len(follower.lines)


def test_it_ends_when_its_reader_has_gone_though_nothing_is_written():
    with subprocess.Popen(
        [CHECKED, *LOOKUP], stdout=PIPE, stderr=PIPE, text=True, env=environment()
    ) as process:
        assert process.stdout
        assert process.stderr
        assert NOTE in process.stderr.readline()
        process.stdout.close()
        assert process.wait(60) == 0
        assert process.stderr.read() == ""


def test_a_limit_that_the_rows_there_reach_ends_it():
    assert len(ask(*LOOKUP, "--limit", "21").rows) == 21
    assert len(ask(*SCAN, "--limit", "3").rows) == 3


def test_no_rows_yet_is_no_news():
    with followers() as follow:
        follower = follow("lookup", "-c", "demo", "-s", "calls", "13112341234", "2031-01")
        follower.hear()
        follower.stop()
    assert not any("no rows" in note for note in follower.notes)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((*SCAN, "--reverse"), "cannot be used with --reverse"),
        ((*SCAN, "--written", "2019"), "the period of --written is over"),
        ((*LOOKUP, "--written", "2h..1h"), "the period of --written is over"),
        ((*SCAN, "--filter", "PageFilter(3)"), "a filter that depends on earlier rows"),
        ((*LOOKUP, "--index"), "cannot use an index"),
        ((*SCAN, "--resume"), "--resume needs --output FILE"),
        (("scan", "-c", "demo", "--follow", "--limit", "5"), "or add --full-scan"),
        (("lookup", "-c", "demo", "2019-02", "--follow"), "--full-scan to run it"),
    ],
)
def test_refusals(words, message):
    result = run(*words, code=2)
    assert message in result.err
    assert result.out == ""


def test_an_output_file_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("mine")
    assert "--follow never ends" in run(*SCAN, "-o", path, code=2).err
    assert [file.read_text() for file in tmp_path.glob("rows*")] == ["mine"]
