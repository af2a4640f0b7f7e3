"""What is particular to a connection with no gateway. The contract tests cover the rest."""

import random
import re

import pytest

from tests.hbase.calls import PHONE
from tests.hbase.cluster import free_port
from tests.hbase.direct import site_file
from tests.hbase.relay import Socks
from tests.program import ask, printed, run


def has_calls(*words, **variables):
    return "calls" in ask("tables", *words, **variables).column("table")


@pytest.mark.parametrize("role", ["master", "regionserver", "zookeeper"])
def test_a_plain_address_may_be_any_port_of_the_cluster(cluster, client, role):
    assert has_calls("-c", f"127.0.0.1:{cluster.ports[role]}")


@pytest.mark.parametrize(("prefix", "role"), [("rpc", "master"), ("zk", "zookeeper")])
def test_a_host_that_is_down_is_passed_over(cluster, client, prefix, role):
    down = f"hbase+{prefix}://127.0.0.1:{free_port()}"
    assert has_calls("-c", f"{down},localhost:{cluster.ports[role]}")
    assert "nothing is listening" in run("tables", "-c", down, code=3).err


def test_the_parent_in_zookeeper(gateway):
    assert has_calls("-c", gateway("zookeeper") + "/hbase/")
    wrong = run("tables", "-c", gateway("zookeeper") + "/other", code=3)
    assert "has no HBase under /other" in wrong.err


@pytest.mark.parametrize(
    ("prefix", "role", "reason"),
    [
        ("rpc", "zookeeper", "RPC port"),
        ("rpc", "master.info", "RPC port"),
        ("zk", "master", "is it ZooKeeper's client port"),
    ],
)
def test_the_wrong_port(cluster, prefix, role, reason):
    target = f"hbase+{prefix}://127.0.0.1:{cluster.ports[role]}"
    assert reason in run("tables", "-c", target, "--timeout", "3", code=3).err


def test_the_machines_own_cluster_needs_no_option(cluster, client, tmp_path):
    site_file(tmp_path / "conf/port.xml", {"port": "${env.PORT}"})
    quorum = {
        "hbase.zookeeper.quorum": "\n  localhost ",
        "hbase.zookeeper.property.clientPort": "${port}",
    }
    site_file(tmp_path / "conf/hbase-site.xml", quorum, '<xi:include href="port.xml"/>')
    port = str(cluster.ports["zookeeper"])
    assert has_calls(HBASE_CONF_DIR=str(tmp_path / "conf"), PORT=port)
    assert has_calls(HBASE_CONF_DIR="", HBASE_HOME=str(tmp_path), PORT=port)
    # A command that can do without a cluster does not look for one.
    run("plan", PHONE, "2019-02", HBASE_CONF_DIR=str(tmp_path / "conf"), PORT=str(free_port()))


def test_a_site_file_that_names_the_masters(cluster, client, tmp_path):
    properties = {
        "hbase.zookeeper.quorum": f"127.0.0.1:{free_port()}",
        "hbase.client.registry.impl": "org.apache.hadoop.hbase.client.MasterRegistry",
        "hbase.masters": f"localhost:{cluster.ports['master']}",
    }
    assert has_calls("-c", site_file(tmp_path / "site.xml", properties))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<configuration><property>", "is not valid XML"),
        ('<configuration><xi:include href="bad.xml"/></configuration>', "more than 32 files"),
        (
            '<configuration><property name="hbase.zookeeper.property.clientPort" value="x"/>'
            "</configuration>",
            "'x', which is not a port",
        ),
    ],
)
def test_a_bad_site_file(tmp_path, text, cause):
    (tmp_path / "bad.xml").write_text(text)
    assert cause in run("tables", "-c", tmp_path / "bad.xml", code=2).err


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("hbase+rpc://", "is not HOST"),
        ("hbase+rpc://a:99999", "is not HOST"),
        ("hbase+zk://a,,b", "is not HOST"),
        ("hbase+zk://user:hunter2@a", "cannot contain a user or password"),
        ("hbase+rest://a", "hbase+rpc://MASTER"),
        ("/nonexistent/hbase-site.xml", "No such file"),
    ],
)
def test_a_bad_target(target, cause):
    refused = run("tables", "-c", target, code=2).err
    assert cause in refused
    assert "hunter2" not in refused


def without_sizes(text):
    """A gateway has no sizes without the web pages, which the tests turn off."""
    text = re.sub(r"(about|at most) \S+, ", "", text)
    return re.sub(r"(NAME|[0-9a-f]{32}) .*", r"\1", text) if text.startswith("REGION") else text


@pytest.mark.parametrize(
    "words",
    [
        ["describe"],
        ["regions"],
        ["count", "--prefix", "1", "--by", "region"],
        ["scan", "--start", "290", "--stop", "3", "--reverse", "--timestamps"],
        ["lookup", PHONE, "2019"],
        ["bill", PHONE, "2019"],
    ],
    ids=lambda words: words[0],
)
def test_the_output_is_that_of_a_gateway(gateway, words):
    direct, through = (
        run(*words, "-c", gateway(kind), "-t", "calls", code=None) for kind in ("rpc", "thrift2")
    )
    assert direct.out
    assert (direct.code, without_sizes(direct.out)) == (through.code, without_sizes(through.out))


def test_create(gateway, client, new_name):
    words = ["create", "-t", new_name, "-s", "calls", "--set", "regions=3", "--write", "-c"]
    run(*words, gateway("rpc"))
    run(*(word.replace(new_name, new_name + "_2") for word in words), gateway())

    def made(table):
        where = ["-c", gateway(), "-t", table]
        kinds = ask("describe", *where, code=None).rows
        return ask("regions", *where).column("start"), [k for k in kinds if k["kind"] == "family"]

    assert made(new_name) == made(new_name + "_2")
    missing = ["create", "-t", "absent:t", *words[3:], gateway("rpc")]
    assert "NamespaceNotFound" in run(*missing, code=3).err


def test_rows_that_are_split_over_replies_are_joined(gateway, make_table):
    """The server ends a reply at 4 MB, wherever that falls."""
    chance = random.Random(1)
    rows = {
        b"k%d" % n: {b"f:%04d" % c: b"%d" % c * chance.randrange(900) for c in range(width)}
        for n, width in enumerate([3, 1000, 4500, 2000, 1, 2999])
    }
    where = ["-c", gateway("rpc"), "-t", make_table(rows, [b"k4"])]
    expected = [
        {"key": printed(key), "cells": {c.decode(): v.decode() for c, v in cells.items()}}
        for key, cells in rows.items()
    ]
    assert ask("scan", *where, "--full-scan").rows == expected
    assert ask("scan", *where, "--full-scan", "--reverse").rows == expected[::-1]
    assert len(ask("get", *where, "k2").rows) == 4500


@pytest.mark.parametrize("kind", ["rpc", "zookeeper"])
def test_everything_goes_through_a_proxy(cluster, gateway, kind):
    with Socks() as proxy:
        where = ["-c", gateway(kind), "--proxy", f"socks5h://{proxy.address}", "-t", "calls"]
        assert ask("lookup", *where, PHONE, "2019").rows
    servers = {f"{host}:{port}" for host, port in proxy.asked}
    assert gateway(kind).partition("//")[2] in servers
    assert set(ask("regions", "-c", gateway(), "-t", "calls").column("server")) <= servers
