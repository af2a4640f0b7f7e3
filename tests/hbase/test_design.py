"""`design` on real tables. Its own next commands move the rows, and an independent client then
counts what each region got."""

import random
import re
import runpy
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.hbase import calls
from tests.hbase.relay import Relay
from tests.hbase.workloads import LARGE, WORKLOADS, YEAR_2019, measure, write
from tests.program import ask, run

QUICK = ["heavy-caller", "binary", "dozens-of-devices", "one-big-device"]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def follow(text):
    """Saves a proposal, writes its code, and runs the commands in its comments that move rows."""
    Path("new.scheme").write_text(text + "\n")
    run("code", "-s", "new.scheme", "--language", "java")
    run("code", "-s", "new.scheme", "--language", "python", "-o", "keys.py")
    subprocess.run([sys.executable, "keys.py"], check=True)
    lines = re.findall(r"^#   ((?:printf|rowscope copy|rowscope diff) .*)", text, re.MULTILINE)
    assert [line.split()[1] for line in lines[-2:]] == ["copy", "diff"]
    for line in lines:
        if line.startswith("printf"):
            subprocess.run(["/bin/sh", "-c", line], check=True)
        else:
            run(*shlex.split(line)[1:])


def design_and_move(client, address, table, workload):
    client.create(table)
    rows = write(client, table, workload)
    Path("old.scheme").write_text(workload.scheme)
    source = ["-c", address, "-t", table, *(["-s", "old.scheme"] if workload.scheme else [])]
    best = ask("design", *source, *workload.options.split()).rows[0]
    follow(best["text"])
    got = measure(client, table + "2")
    print(best["design"], best["fullest"], best["hottest"], got)
    assert got.rows == rows
    assert f"--regions {got.regions}" in workload.options
    run("review", "-c", address, "-t", table + "2", "-s", "new.scheme")
    return best, got


def test_four_commands_move_a_time_first_table_with_no_scheme(client, gateway, new_name):
    chance = random.Random(1)
    events = [(YEAR_2019 + i * 600_011, f"dev{chance.randrange(200):03d}") for i in range(3000)]
    cells = {event: {b"f:v": chance.randbytes(6), b"f:empty": b""} for event in events}
    client.create(new_name)
    client.put(new_name, [(f"{at}_{name}".encode(), cells[at, name]) for at, name in events])
    source = ["-c", gateway(), "-t", new_name]
    move = [*source, "--to-table", new_name + "2", "--to-scheme", "new.scheme", "--full-scan"]

    Path("new.scheme").write_text(run("design", *source, "--read", "id:day", "--regions", "8").out)
    Path("keys.py").write_text(run("code", "-s", "new.scheme", "--language", "python").out)
    assert ask("copy", *move, "--write").rows[0]["written"] == len(events)
    assert ask("diff", *move).rows == []

    key = runpy.run_path("keys.py")["key"]
    moved = {key(time=at, id=name): cells[at, name] for at, name in events}
    assert client.scan(new_name + "2") == moved
    got = measure(client, new_name + "2")
    assert got.regions == 8
    assert got.fullest < 1.3
    client.delete(new_name + "2", min(moved))
    assert ask("diff", *move, code=1).column("kind") == ["missing"]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in WORKLOADS],
)
def test_the_figures_of_a_table_that_is_read_whole_are_exact(client, gateway, new_name, name):
    best, got = design_and_move(client, gateway(), new_name, WORKLOADS[name])
    assert best["fullest"] == pytest.approx(got.fullest, abs=0.0051)
    assert best["hottest"] == pytest.approx(got.hottest, abs=0.00051)


@pytest.mark.slow
@pytest.mark.parametrize("name", LARGE)
def test_the_figures_from_a_sample_are_close(client, gateway, new_name, name):
    best, got = design_and_move(client, gateway(), new_name, LARGE[name])
    assert best["fullest"] == pytest.approx(got.fullest, abs=0.15)
    assert best["hottest"] == pytest.approx(got.hottest, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(LARGE) - {"heavy-caller", "round-robin"}))
def test_the_figures_from_an_estimate_are_close(client, gateway, new_name, name):
    """A late first reply leaves no time to read every key, as on a very large table. The two other
    tables have a busy value that an estimate misses."""
    pauses = [4]

    def delay(request):
        time.sleep(pauses.pop() if pauses else 0)
        return request

    with Relay(gateway()) as relay:
        relay.rewrite = delay
        best, got = design_and_move(client, relay.address, new_name, LARGE[name])
    assert "there was no time to read every key" in best["text"]
    assert best["fullest"] == pytest.approx(got.fullest, abs=0.15)
    assert best["hottest"] == pytest.approx(got.hottest, abs=0.04)


@pytest.mark.slow
def test_a_large_table_with_a_good_key_keeps_it(gateway, make_table):
    """A phone has a few rows in each of 14 regions, so a sample meets many phones several times."""
    table = make_table(calls.generate(250_000, 10_000), calls.SPLITS)
    best = ask("design", "-c", gateway(), "-t", table, "--read", "phone:month").rows[0]
    assert best["design"] == "the present key"
    assert best["fullest"] < 1.55


def test_keys_with_no_layout_are_salted_whole(client, gateway, make_table):
    chance = random.Random(1)
    table = make_table(
        {chance.randbytes(chance.randint(1, 600)): {b"f:v": b"x"} for _ in range(300)}
    )
    follow(run("design", "-c", gateway(), "-t", table, "--regions", "4").out)
    try:
        assert measure(client, table + "2").rows == len(client.scan(table))
    finally:
        client.drop(table + "2")


def test_a_part_that_is_only_taken_for_a_salt_is_not_dropped(gateway, make_table):
    table = make_table(
        {f"{part}_u{i}".encode(): {b"f:v": b"x"} for part in range(4) for i in range(99)}
    )
    Path("old").write_text("field user text\nlet salt = any(4)\nkey {dec(salt)}_{user}\n")
    refused = run("design", "-c", gateway(), "-t", table, "-s", "old", code=5)
    assert "Make that part a field" in refused.err


def test_a_column_that_some_rows_lack_cannot_enter_the_key(gateway, make_table):
    table = make_table(
        {f"u{i}".encode(): {b"f:city" if i else b"f:v": b"c%d" % i} for i in range(200)}
    )
    Path("old").write_text("field user text\nfield city text\nkey {user}\ncolumn f:city {city}\n")
    refused = run("design", "-c", gateway(), "-t", table, "-s", "old", "--read", "city", code=2)
    assert "1 of 200 sampled rows have no city" in refused.err


def test_each_diagnosis_of_wrong_salts_prints_the_repair(client, gateway, make_table):
    def key(salt, user):
        return f"{salt % 8}_{user}_{1_549_000_000_000 + user * 7919}".encode()

    users = range(100_000, 100_600)
    table = make_table({key(user + (user % 200 == 3), user): {b"f:v": b"x"} for user in users})
    scheme = "my users.scheme"
    Path(scheme).write_text(
        "field user int\nfield time time\nlet salt = user % 8\n"
        "key {dec(salt)}_{dec(user)}_{dec(time)}\n"
    )
    source = ["-c", gateway(), "-t", table]
    repair = ["copy", *source, "-s", scheme, "--to-scheme", scheme, "--full-scan", "--write"]
    for words in (["why", "100003"], ["review"]):
        rows = ask(*words, *source, "-s", scheme).rows
        (line,) = [row["text"] for row in rows if row["check"] == "next-command"]
        assert shlex.split(line.split(": rowscope ")[1]) == repair
    detected = run("detect", *source, "-o", scheme + "2", code=None).err
    assert f"-s '{scheme}2' --to-scheme '{scheme}2' --full-scan --write" in detected
    run("detect", *source, "--save", code=None)
    assert f"-s {table} --to-scheme {table} " in run("why", *source, "100003").out
    run(*repair)
    assert {key(user, user) for user in users} <= set(client.scan(table))
