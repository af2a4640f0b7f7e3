"""Addresses where something other than a working gateway answers, or nothing does."""

import signal
import socket
import subprocess
import threading

import pytest

from tests.hbase.cluster import free_port
from tests.hbase.relay import Listener
from tests.paths import CHECKED
from tests.program import ask, environment, run


def answer_with(reply):
    def answer(peer):
        peer.recv(4096)
        peer.sendall(reply)
        # Closing with a part of the request unread would reset the connection, and lose the reply.
        peer.shutdown(socket.SHUT_WR)
        stay_silent(peer)

    return answer


def stay_silent(peer):
    while peer.recv(4096):
        continue


def trickle(peer):
    peer.recv(4096)
    peer.sendall(b"\x80\x01\x00\x02\x00\x10\x00\x00")
    while not threading.Event().wait(0.05):
        peer.sendall(b"x")


def test_nothing_listening():
    assert "nothing is listening" in run("tables", "-c", f"127.0.0.1:{free_port()}", code=3).err


@pytest.mark.parametrize(
    ("serve", "reason"),
    [
        (answer_with(b""), "closed the connection on every Thrift call"),
        (answer_with(b"SSH-2.0-OpenSSH\r\n\x1b[2J"), "not a Thrift gateway"),
        (answer_with(b"\x80\x01\x00\x02\x00\x00"), "in the middle of a reply"),
        (answer_with(b"\x80\x01\x00\x02\x7f\xff\xff\xff"), "claims to be"),
        (stay_silent, "did not answer within 1 s"),
        (trickle, "did not finish its reply within 1 s"),
    ],
)
def test_wrong_peer(serve, reason):
    with Listener(serve) as listener:
        result = run("tables", "-c", listener.address, "--timeout", "1", code=3)
    assert reason in result.err
    assert "\x1b" not in result.err
    assert result.out == ""


def test_interrupt_ends_a_wait():
    asked = threading.Event()
    with Listener(lambda peer: (asked.set(), stay_silent(peer))) as listener:
        command = [CHECKED, "tables", "-c", listener.address, "--timeout", "3600"]
        process = subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE)
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        assert b"interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_doctor_stops_at_the_cause():
    found = ask("doctor", "-c", f"127.0.0.1:{free_port()}", code=1)
    assert [(row["check"], row["level"]) for row in found.rows] == [
        ("name", "ok"),
        ("connection", "fail"),
    ]


def test_a_secret_neither_follows_a_redirect_nor_shows_in_an_error():
    visits = []
    with Listener(visits.append) as elsewhere:
        moved = f"HTTP/1.1 307 Moved\r\nLocation: http://{elsewhere.address}/\r\n\r\n"
        refused = (
            "HTTP/1.1 403 No\r\nConnection: close\r\n\r\n<title>bad key hunter2\x1b[2J</title>"
        )
        for reply, reason in ((moved, "not followed"), (refused, "bad key *******\\x1B")):
            with Listener(answer_with(reply.encode())) as peer:
                header = ["--header", "Authorization=env:TOKEN"]
                assert (
                    reason
                    in run(
                        "tables",
                        "-c",
                        f"http://{peer.address}",
                        *header,
                        TOKEN="Key hunter2",
                        code=3,
                    ).err
                )
    assert visits == []


@pytest.mark.parametrize(
    "words",
    [
        ["-c", "https://user:hunter2@localhost:1"],
        ["-c", "demo", "--proxy", "socks5h://user:hunter2@localhost:1"],
        ["-c", "demo", "--metrics", "http://user:hunter2@localhost:1"],
        ["-c", "demo", "--header", "Authorization: hunter2"],
        ["-c", "demo", "--header", "Authorization=hunter2"],
        ["-c", "demo", "--header", "X=env:BROKEN"],
        ["-c", "demo", "--password=hunter2"],
    ],
)
def test_a_secret_in_an_argument_is_refused_and_not_quoted(words):
    assert "hunter2" not in run("tables", *words, BROKEN="hunter2\r\nHost: x", code=2).err
