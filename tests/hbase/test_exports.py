"""Long reads: wide rows, the rate cap, --output, and faults part of the way."""

import csv
import json
import re
import resource
import shlex
import shutil
import signal
import socket
import subprocess
import threading
import time

import pytest

from tests.cli.test_output_files import refused
from tests.hbase import calls
from tests.hbase.cluster import own_cluster
from tests.hbase.relay import HangUp, Relay
from tests.paths import CHECKED, ROOT
from tests.program import ask, environment, printed, run, wait_until
from tests.screen.terminal import ENTER, ESCAPE

KINDS = ["thrift1", "thrift2"]
KEYS = sorted(key.decode() for key in calls.standard_rows())


def spawn(*words, **options):
    return subprocess.Popen(
        [CHECKED, *words], env=environment(), stderr=subprocess.PIPE, text=True, **options
    )


@pytest.fixture(scope="module")
def wide(make_table):
    """Rows that end before, at and after the edges of parts, pages and families."""
    rows = {b"a%d" % n: {b"f:%06d" % c: b"" for c in range(n)} for n in (1, 999, 1000, 1001, 4000)}
    rows[b"b'\xff"] = {
        b"%s:'\xfe%06d" % (f, c): b"v" for f in (b"f", b"f2", b"g") for c in range(20_000)
    }
    rows[b"c"] = {b"g:%02d" % c: b"x" * 400_000 for c in range(30)}
    rows |= {b"d%d" % n: {b"f:": b"y" * 3_000_000} for n in range(3)}
    return make_table(rows, families="f f2 g"), rows


@pytest.mark.parametrize("kind", KINDS)
def test_wide_rows_come_whole_from_small_replies(gateway, wide, kind):
    table, rows = wide
    expected = [
        (printed(k), {printed(c): v.decode() for c, v in rows[k].items()}) for k in sorted(rows)
    ]
    where = ["-c", gateway(kind), "-t", table]
    # At this rate a page has four parts, so every edge is also that of a page.
    for pace in ([], ["--rate", "40"]):
        scanned = ask("scan", *where, "--full-scan", *pace)
        assert [(row["key"], row["cells"]) for row in scanned.rows] == expected
    assert ask("scan", *where, "--limit", "4").column("key") == [key for key, _ in expected[:4]]
    lines = run("scan", *where, "--start", "a", "--stop", "c", "-f", "csv").out.splitlines()
    assert (
        len(set(lines)) == len(lines) == 1 + sum(len(cells) for key, cells in expected if key < "c")
    )
    with Relay(gateway(kind)) as relay:
        run("scan", "-c", relay.address, "-t", table, "--prefix", "b")
    assert any(b"ColumnRangeFilter" in request for request in relay.requests)


def test_the_rate_is_a_cap(gateway):
    """It cannot be done sooner, however fast the machine is."""
    began = time.monotonic()
    result = ask("scan", "-c", gateway(), "-t", "calls", "--limit", "300", "--rate", "100")
    assert time.monotonic() - began > 2.5
    assert result.column("key") == KEYS[:300]


class Outage:
    """Hangs up on replies that hold a key, a number of times."""

    def __init__(self, key, times):
        self.key, self.times = key.encode(), times

    def __call__(self, _, reply):
        if self.key in reply and self.times:
            self.times -= 1
            raise HangUp(reply[:50])
        return reply


@pytest.mark.parametrize("kind", KINDS)
def test_retries_back_off_and_lose_nothing(gateway, kind):
    with Relay(gateway(kind), Outage(KEYS[6000], 3)) as relay:
        result = ask("scan", "-c", relay.address, "-t", "calls", "--full-scan")
    assert result.column("key") == KEYS
    assert re.findall(r"trying again in (\S+) s", result.err) == ["0.25", "0.5", "1"]


@pytest.mark.parametrize("order", [[], ["--reverse"]])
def test_a_partial_scan_says_where_to_go_on(gateway, order):
    words = ["scan", "-t", "calls", "--full-scan", *order]
    with Relay(gateway(), Outage(KEYS[6000], 99)) as relay:
        first = ask(*words, "-c", relay.address, "--retry", "1", code=4)
    rest = shlex.split(re.search("the rest of the scan is at (.*)", first.err)[1])
    assert first.column("key") + ask(*words, "-c", gateway(), *rest).column("key") == sorted(
        KEYS, reverse=bool(order)
    )


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.txt"])
@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_resume(gateway, tmp_path, name, end):
    words = ["scan", "-c", gateway(), "-t", "calls", "--start", "100", "--stop", "250"]
    path, whole = tmp_path / name, tmp_path / f"whole.{name}"
    path.write_text("the last export")
    with spawn(*words, "-o", path, "--rate", "1000") as export:
        wait_until((tmp_path / f"{name}.resume").exists)
        assert "another rowscope" in run(*words, "-o", path, "--resume", code=2).err
        export.send_signal(end)
    assert path.read_text() == "the last export"
    assert "add --resume" in run(*words, "-o", path, code=2).err
    assert (
        "another table, bounds or format"
        in run(*words[:-1], "251", "-o", path, "--resume", code=2).err
    )
    count = sum("100" <= key < "250" for key in KEYS)
    assert (
        f"{count:,} rows of calls, from '100' to just before '250'"
        in run(*words, "-o", path, "--resume").err
    )
    run(*words, "-o", whole)
    assert path.read_bytes() == whole.read_bytes()
    assert sorted(tmp_path.iterdir()) == [path, whole]
    assert path.stat().st_mode & 0o777 == 0o600


def test_resume_within_a_wide_row(gateway, wide, tmp_path):
    words = ["scan", "-t", wide[0], "--start", "a4", "--stop", "c", "-o", tmp_path / "out.jsonl"]
    with Relay(
        gateway(), lambda asked, reply: Outage("", b"FamilyFilter(>" in asked)(asked, reply)
    ) as relay:
        run(*words, "-c", relay.address, "--retry", "0", "--rate", "40", code=4)
    run(*words, "-c", gateway(), "--resume")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [len(row["cells"]) for row in rows] == [4000, 999, 60_000]


def test_a_released_resume_file_is_read(tmp_path):
    (tmp_path / "out.csv.resume").write_bytes((ROOT / "tests/formats/resume-1.json").read_bytes())
    words = ["scan", "-c", "demo", "--full-scan", "--keys-only", "-f", "csv"]
    whole = run(*words).out
    (tmp_path / "out.csv.partial").write_text(whole[:100_000] + "a torn line")
    run(*words, "-o", tmp_path / "out.csv", "--resume")
    assert (tmp_path / "out.csv").read_text() == whole


def test_a_snapshot_without_the_figures_that_were_asked_for_is_partial(gateway, tmp_path):
    words = ["snapshot", "-c", gateway(), "-t", "calls", tmp_path / "saved.json"]
    run(*words, "--metrics", "off")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(*words, "--metrics", f"127.0.0.1:{deaf.getsockname()[1]}", code=4)
    assert "has the regions, but no load figures" in result.err


def test_a_site_file_and_what_it_includes_are_inputs(tmp_path, gateway, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "conf").mkdir()
    shutil.copy(gateway("site"), "conf/included")
    (tmp_path / "conf/hbase-site.xml").write_text(
        '<configuration xmlns:xi="http://www.w3.org/2001/XInclude">'
        '<xi:include href="included"/></configuration>'
    )
    for name in ("conf/hbase-site.xml", "conf/included"):
        words = ["tables", "-f", "csv", "-o", name]
        assert "rowscope reads" in refused(tmp_path, *words, "-c", "conf/hbase-site.xml")
        assert "rowscope reads" in refused(tmp_path, *words, HBASE_CONF_DIR="conf")


def test_a_full_disk_is_an_error(tmp_path):
    words = ["scan", "-c", "demo", "--full-scan", "-o", tmp_path / "out.csv"]
    with spawn(
        *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2)
    ) as export:
        assert "cannot write" in export.stderr.read()
    assert export.returncode == 4
    assert not (tmp_path / "out.csv").exists()
    (tmp_path / "link").symlink_to(tmp_path / "out.csv")
    assert "ordinary file" in run(*words[:-1], tmp_path / "link", code=2).err


@pytest.mark.parametrize("interface", [False, True])
def test_cancelling_closes_the_scanner(gateway, start, interface):
    held = threading.Event()

    def hold(_, reply):
        if b"scannerGetList" in reply and b"177_" in reply and armed.is_set():
            held.set()
            return b""
        return reply

    armed = threading.Event()
    with Relay(gateway("thrift1"), hold) as relay:
        where = ["-c", relay.address, "-t", "calls", "--timeout", "600"]
        ui = start(*where).see("fit)") if interface else None
        armed.set()
        scan = (
            ui.send(f":scan --prefix 177_{ENTER}")
            if ui
            else spawn("scan", *where, "--prefix", "177_")
        )
        assert held.wait(60)
        if ui:
            ui.send(ESCAPE).see("Cancelled")
        else:
            scan.send_signal(signal.SIGINT)
            assert "interrupted" in scan.communicate()[1]
        wait_until(lambda: relay.count(b"scannerClose") == relay.count(b"scannerOpenWithScan"))


@pytest.mark.slow
@pytest.mark.hbase
def test_an_export_outlives_a_restart_a_split_and_a_dead_server(tmp_path):
    rows = calls.generate(60_000, 2000)
    with own_cluster() as cluster:
        client = calls.Client(cluster.gateway("thrift2"))
        client.create("calls", calls.SPLITS[29::30])
        client.put("calls", rows.items())
        cluster.shell("flush 'calls'")
        list_regions = ["regions", "-c", f"127.0.0.1:{client.port}"]
        to_kill = f"localhost:{cluster.ports['second regionserver']}"
        if (last := ask(*list_regions).rows[-1])["server"] != to_kill:
            cluster.shell(f"move '{last['name']}'")
        wait_until(lambda: ask(*list_regions).rows[-1]["server"] == to_kill)
        exports = {
            kind: spawn(
                "scan",
                "-c",
                f"127.0.0.1:{cluster.gateway(kind)}",
                "--full-scan",
                "--rate",
                "1500",
                "-o",
                tmp_path / f"{kind}.csv",
            )
            for kind in KINDS
        }
        wait_until(lambda: len(list(tmp_path.glob("*.resume"))) == 2)
        for kind in KINDS:
            cluster.kill(kind)
            cluster.gateway(kind)
        cluster.shell("split 'calls', '195|'\nsplit 'calls', '285|'")
        assert all(export.poll() is None for export in exports.values())
        cluster.kill("regionserver")
        for kind, export in exports.items():
            log = export.communicate(timeout=400)[1]
            assert export.returncode == 0, log
            assert "nothing is listening" in log
            assert "did not answer" in log or "cannot serve" in log
            with (tmp_path / f"{kind}.csv").open() as file:
                cells = [tuple(part.encode() for part in line) for line in csv.reader(file)][1:]
            assert cells == [(key, *cell) for key in sorted(rows) for cell in rows[key].items()]
        assert len(ask(*list_regions).rows) == 12
