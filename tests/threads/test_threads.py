"""The work that uses several threads, under ThreadSanitizer."""

import pytest

from tests.hbase.calls import PHONE
from tests.paths import THREADS
from tests.program import run
from tests.screen.terminal import ENTER, ESCAPE, TAB


@pytest.mark.parametrize(
    "words",
    [
        ["lookup", PHONE, "2019"],
        ["scan", "--full-scan", "--rate", "100000"],
        ["scan", "--full-scan", "--limit", "700"],
        ["top"],
    ],
)
@pytest.mark.parametrize("kind", ["thrift2", "thrift1-http"])
def test_commands(cluster, gateway, kind, words):
    where = ["-c", gateway(kind), "-t", "calls", "--metrics", cluster.metrics]
    assert run(*words, *where, program=THREADS).out


@pytest.mark.parametrize("kind", ["thrift1", "rpc"])
def test_get_of_many_keys(gateway, kind):
    where = ["-c", gateway(kind), "-t", "calls", "-f", "csv"]
    keys = run("scan", *where, "--keys-only", "--limit", "1500").out.encode()
    assert run("get", *where, "--keys", "-", stdin=keys, program=THREADS).out.count("\n") == 4501


def test_the_interface(start, tmp_path):
    ui = start("demo:hot-phone", program=THREADS).see("300 regions")
    ui.send(f"{PHONE} 2019-02").see("rows, complete").send(f"{ESCAPE}[[[]").send(
        f"{PHONE} 2019{ENTER}"
    )
    ui.see("Months", "rows, complete").send(TAB).see("! Region").send("p").see("Meaning")
    ui.send(f":snapshot {tmp_path}/saved{ENTER}").see("1 snapshot").send(f"{TAB}").see(
        "One region's rate"
    )
    ui.send(f":scan --full-scan{ENTER}").see("more below").send("q")
    assert ui.exit_code() == 0, ui.raw[-4000:].decode(errors="replace")


def test_writing(gateway, new_name):
    where = ["-c", gateway(), "-t", new_name, "-s", "calls", "--set", "regions=2", "--write"]
    run("create", *where)
    log = run("generate", "--calls", "12000").out.encode()
    for words in (["load", "-"], ["load", "-"], ["index", "peer", "--full-scan"]):
        assert run(*words, *where, stdin=log, program=THREADS).out
