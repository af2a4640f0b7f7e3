"""Real gateways in HTTP mode, with TLS, and with Kerberos."""

import random
import socket
import ssl
import time

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.cluster import free_port, own_cluster
from tests.hbase.relay import Listener, Relay, Socks, join
from tests.hbase.security import FAR_NAME, PASSWORD, REALM
from tests.program import ask, run
from tests.screen.terminal import ENTER

MODES = {
    "thrift1-http": "HTTP",
    "thrift2-https": "HTTPS",
    "thrift2-spnego": "HTTP, Kerberos (SPNEGO)",
    "thrift1-https-spnego": "HTTPS, Kerberos (SPNEGO)",
    "thrift2-authentication": "Kerberos (authentication)",
    "thrift2-integrity-compact": "Kerberos (integrity), compact",
    "thrift1-privacy": "Kerberos (privacy)",
}
SECRET = "s3cr3t-t0ken"


@pytest.fixture(scope="module")
def realm(cluster):
    realm = cluster.realm()
    realm.kinit("reader")
    yield realm
    for kind in MODES:
        cluster.kill(kind)


@pytest.fixture(scope="module")
def port(cluster, client, realm):
    return cluster.gateway


@pytest.fixture(scope="module")
def large(make_table):
    chance = random.Random(5)
    rows = {b"%04d" % n: {b"f:v": chance.randbytes(2000).hex().encode()} for n in range(1500)}
    return make_table(rows), rows


def checks(result):
    return {row["check"]: (row["level"], row["text"]) for row in result.rows}


@pytest.mark.parametrize("kind", MODES)
def test_mode(port, realm, gateway, large, kind):
    where = ["-c", f"localhost:{port(kind)}", "--cacert", realm.certificate]
    found = checks(ask("doctor", *where, "-t", "calls", "--timeout", "30", **realm.variables))
    assert found["transport"] == ("ok", MODES[kind])
    # The command that it ends with works, and spares the probing.
    _, target, _, *options = found["command"][1].split()
    where = ["-c", target, *options]
    query = ["-t", "calls", PHONE, "2019"]
    assert (
        ask("lookup", *where, *query, **realm.variables).rows
        == ask("lookup", "-c", gateway(), *query).rows
    )
    table, rows = large
    scanned = ask("scan", *where, "-t", table, "--full-scan", **realm.variables).rows
    assert {
        r["key"].encode(): {c.encode(): v.encode() for c, v in r["cells"].items()} for r in scanned
    } == rows
    long_filter = "PrefixFilter('0001') OR PrefixFilter('" + "x" * 30000 + "')"
    filtered = ["--start", "0" + "0" * 30000, "--stop", "1" * 30000, "--filter", long_filter]
    assert ask("scan", *where, "-t", table, *filtered, **realm.variables).column("key") == ["0001"]


def test_threads_that_used_tls_do_not_spoil_the_exit(port, realm, gateway):
    """A thread that ends while the program exits crashes or leaks, in about one run of seven."""
    bill = ["bill", "-t", "calls", "-s", "calls", PHONE, "2018-10..2019-05"]
    where = ["-c", f"https://localhost:{port('thrift2-https')}", "--cacert", realm.certificate]
    expected = ask(*bill, "-c", gateway()).rows
    for _ in range(40):
        assert ask(*bill, *where, "--thrift", "2").rows == expected


def test_a_wrapped_reply_of_over_16_megabytes(port, realm, make_table):
    table = make_table({b"k": {b"f:%d" % n: b"x" * 6_000_000 for n in range(3)}})
    where = ["-c", f"localhost:{port('thrift1-privacy')}", "-t", table, "-f", "csv"]
    assert run("get", *where, "k", **realm.variables).out.count("x") == 18_000_000


def test_certificates_are_verified(port, realm):
    https, trust = port("thrift2-https"), ["--cacert", realm.certificate]
    assert "with --cacert" in run("tables", "-c", f"https://localhost:{https}", code=3).err
    assert (
        "with --server-name"
        in run("tables", "-c", f"https://127.0.0.1:{https}", *trust, code=3).err
    )
    assert (
        "calls"
        in run("tables", "-c", f"https://127.0.0.1:{https}", *trust, "--server-name", FAR_NAME).out
    )
    wrong = run(
        "tables", "-c", f"https://localhost:{https}", *trust, "--server-name", "other.test", code=3
    )
    assert "other.test" in wrong.err
    assert (
        "PEM" in run("tables", "-c", f"https://localhost:{https}", "--cacert", __file__, code=3).err
    )


def test_a_client_certificate(port, realm):
    """HBase 2.6 cannot ask for one, so a TLS front stands before its gateway."""
    realm.make_certificate("client")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(realm.certificate, realm.folder / "server.key", PASSWORD)
    context.load_verify_locations(realm.folder / "client.pem")
    context.verify_mode = ssl.CERT_REQUIRED
    behind = ("127.0.0.1", port("thrift1-http"))
    with Listener(
        lambda peer: join(
            context.wrap_socket(peer, server_side=True), socket.create_connection(behind)
        )
    ) as front:
        where = [
            "tables",
            "-c",
            f"https://{front.address}",
            "--server-name",
            "localhost",
            "--cacert",
            realm.certificate,
        ]
        identity = ["--cert", realm.folder / "client.pem", "--key", realm.folder / "client.key"]
        run(*where, code=3)
        assert "ROWSCOPE_KEY_PASSWORD" in run(*where, *identity, code=3).err
        assert "calls" in run(*where, *identity, ROWSCOPE_KEY_PASSWORD=PASSWORD).out


@pytest.mark.parametrize("kind", ["thrift2-spnego", "thrift1-privacy"])
def test_kerberos_faults(port, realm, tmp_path, kind):
    def cause(*words, host="localhost", **variables):
        where = ["-c", f"{host}:{port(kind)}", *words]
        level, text = checks(ask("doctor", *where, code=1, **realm.variables | variables))[
            "authentication"
        ]
        assert level == "fail"
        assert (
            run("tables", *where, code=3, **realm.variables | variables).err
            == f"rowscope: {text}\n"
        )
        return text

    cache = {"KRB5CCNAME": str(tmp_path / "tickets")}
    assert "get a ticket with kinit" in cause(**cache)
    realm.kinit("reader", "-l", "1s", **cache)
    time.sleep(2)
    assert "renew it with kinit" in cause(**cache)
    assert "--server-name" in cause(host="127.0.0.1")
    assert "refused the Kerberos ticket for other@localhost" in cause("--principal", "other")
    service = "HTTP" if "spnego" in kind else "hbase"
    for words in (["--server-name", "localhost"], ["--principal", f"{service}/localhost@{REALM}"]):
        assert (
            "calls" in run("tables", "-c", f"127.0.0.1:{port(kind)}", *words, **realm.variables).out
        )


def test_a_kdc_that_does_not_answer(cluster, port, realm, tmp_path):
    variables = realm.variables | {"KRB5CCNAME": str(tmp_path / "tickets")}
    realm.kinit("reader", **variables)
    where = ["-c", f"localhost:{port('thrift1-privacy')}", "--transport", "sasl", "--timeout", "1"]
    with cluster.frozen("kdc"):
        assert "the KDC gave no ticket" in run("tables", *where, code=3, **variables).err


def test_a_forged_reply_is_refused(port, realm):
    def forge(_, reply):
        return reply.replace(b"13112341234_2019-02-01", b"13112341234_2019-02-02")

    with Relay(f":{port('thrift2-integrity-compact')}", forge) as relay:
        where = ["-c", relay.address, "--server-name", "localhost", "-t", "calls", "-s", "calls"]
        assert (
            "integrity check"
            in run("lookup", *where, PHONE, "2019-02", code=3, **realm.variables).err
        )


def test_do_as(port, realm, gateway, tmp_path):
    variables = realm.variables | {"KRB5CCNAME": str(tmp_path / "tickets")}
    realm.kinit("proxy", **variables)
    where = ["tables", "-c", f"http://localhost:{port('thrift2-spnego')}", "--do-as"]
    assert "calls" in run(*where, "reader", **variables).out
    assert "not allowed to impersonate root" in run(*where, "root", code=3, **variables).err
    assert "not a name" in run(*where, "reader\r\nX: y", code=2).err
    assert "--do-as needs" in run("tables", "-c", gateway(), "--do-as", "reader", code=2).err


@pytest.mark.parametrize("kind", ["thrift2", "thrift2-https", "thrift1-privacy"])
def test_through_a_proxy(cluster, port, realm, kind):
    with Socks() as proxy:
        where = [
            "-c",
            f"{FAR_NAME}:{port(kind)}",
            "-t",
            "calls",
            "--proxy",
            f"socks5h://{proxy.address}",
        ]
        where += ["--cacert", realm.certificate, "--principal", "hbase/localhost"]
        metrics = ["--metrics", f"master.rowscope.test:{cluster.ports['master.info']}"]
        found = checks(ask("doctor", *where, *metrics, **realm.variables))
    assert {level for level, _ in found.values()} == {"ok"}
    assert {host for host, _ in proxy.asked} == {FAR_NAME, "master.rowscope.test", "localhost"}
    where[where.index("--proxy") + 1] = f"socks5h://127.0.0.1:{free_port()}"
    assert "through the proxy" in run("tables", *where, code=3).err


def test_headers_go_to_the_gateway_alone(cluster, port, tmp_path, start):
    (tmp_path / "secret").write_bytes(b"\xef\xbb\xbf" + SECRET.encode() + b"\r\n")
    headers = [
        "--header",
        "ACCESSKEYID=env:KEY_ID",
        "--header",
        f"X-Signature=file:{tmp_path}/secret",
    ]
    with (
        Relay(f":{port('thrift1-http')}") as front,
        Relay(cluster.metrics) as master,
        Relay(f":{port('thrift1-http')}") as other,
    ):
        where = [
            "-c",
            f"http://{front.address}",
            "-t",
            "calls",
            *headers,
            "--metrics",
            master.address,
        ]
        doctor = run("doctor", *where, KEY_ID="Bearer someone")
        run("snapshot", *where, tmp_path / "saved", KEY_ID="Bearer someone")
        ui = start(*where, KEY_ID="someone").see("300 regions")
        ui.send(f":regions -c http://{other.address}{ENTER}").see("300 regions, complete")
        ui.send(f":tables --header X={SECRET}{ENTER}").see("other users can see")
        assert "whole URL" in run("tables", "-c", front.address, *headers, KEY_ID="x", code=2).err
    assert f"ACCESSKEYID: Bearer someone\r\nX-Signature: {SECRET}\r\n".encode() in front.requests[0]
    kept = [
        *master.requests,
        *other.requests,
        doctor.out.encode(),
        (tmp_path / "saved").read_bytes(),
    ]
    kept += [path.read_bytes() for path in (tmp_path / "state/rowscope").iterdir()]
    assert master.requests
    assert not [data for data in kept if SECRET.encode() in data or b"someone" in data]


def test_doctor_corrects_the_mode(port, realm, gateway):
    def command(target, *words):
        found = checks(
            ask("doctor", "-c", target, *words, "--timeout", "3", code=1, **realm.variables)
        )
        assert [
            text
            for level, text in found.values()
            if level == "fail" and "does not use the mode" in text
        ]
        return found["command"][1].split()[1]

    http, https = (f"localhost:{port(kind)}" for kind in ("thrift1-http", "thrift2-https"))
    assert command(f"https://{http}") == f"http://{http}"
    assert command(f"http://{https}", "--cacert", realm.certificate) == f"https://{https}"
    assert command(f"http://{gateway()}") == gateway()
    assert command(gateway("thrift2-framed-compact"), "--transport", "plain") == gateway(
        "thrift2-framed-compact"
    )
    assert command(gateway(), "--thrift", "1") == gateway()


@pytest.mark.slow
@pytest.mark.hbase
def test_metrics_behind_tls_and_kerberos():
    with own_cluster(servers=1, secure_web=True) as cluster:
        calls.fill(cluster)
        realm = cluster.realm()
        where = [
            "top",
            "-c",
            f"localhost:{cluster.gateway('thrift2')}",
            "--metrics",
            f"https://localhost:{cluster.ports['master.info']}",
        ]
        assert "--cacert" in run(*where, code=3, **realm.variables).err
        where += ["--cacert", realm.certificate]
        assert (
            "kinit"
            in run(*where, code=3, **realm.variables | {"KRB5CCNAME": f"{realm.folder}/none"}).err
        )
        assert set(ask(*where, **realm.variables).column("state")) == {"ok"}
