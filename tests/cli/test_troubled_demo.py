"""The demo of a cluster with several troubles, which acts as HBase does with each of them."""

from collections import Counter

import pytest

from tests.program import ask, run

DEMO = ("-c", "demo:troubled")


def test_health_finds_each_trouble_and_no_other():
    found = ask("health", *DEMO, "--budget", "20", code=1).rows
    assert [(row["table"], row["check"]) for row in found] == [
        ("accounts", "offline-region"),
        ("clicks", "many-files"),
        ("mail_queue", "delete-markers"),
        ("sensors", "odd-timestamps"),
        ("attachments", "large-cells"),
        ("profiles", "uneven-servers"),
        ("profiles", "low-locality"),
        ("invoices_2023", "disabled-table"),
        ("accounts", "not-checked"),
    ]


def test_the_plain_demo_is_sound():
    assert ask("health", "-c", "demo").rows == []


def test_the_rows_around_an_offline_region_can_be_read():
    accounts = (*DEMO, "-t", "accounts")
    before = ask("scan", *accounts, "--start", "4", "--stop", "6").column("key")
    after = ask("scan", *accounts, "--start", "8", "--stop", "a").column("key")
    assert before
    assert after
    across = ask("scan", *accounts, "--start", "4", "--stop", "a", code=4)
    assert across.column("key") == before
    assert "from '6' to '8', is not open on any server" in across.err


@pytest.mark.parametrize(
    ("table", "message"), [("accounts", "is not open on any server"), ("invoices_2023", "disabled")]
)
def test_a_get_names_why_it_fails(table, message):
    assert message in run("get", *DEMO, "-t", table, "7", code=3).err


def test_only_a_raw_scan_shows_the_deleted_messages():
    queue = (*DEMO, "-t", "mail_queue", "--full-scan")
    assert len(ask("scan", *queue).rows) == 40
    rows = ask("scan", *queue, "--raw").rows
    kinds = Counter(cell["type"] for row in rows for (cell,) in row["versions"].values())
    assert kinds == {"put": 1800, "delete-family": 1760}
