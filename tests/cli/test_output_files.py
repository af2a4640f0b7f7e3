"""No output replaces a file that its command reads, another output, or a recording."""

import functools
import itertools
import re
import shutil
import subprocess

import pytest

from tests.paths import CHECKED, ROOT
from tests.program import commands, environment, option_entries, run

FORMATS = ROOT / "tests/formats"
# Every option and argument that the help shows with a file must be in one of these two.
OUTPUTS = {"--output", "--rejects", "--deletes", "record", "report", "snapshot"}
INPUTS = {"--connect", "--scheme", "--cacert", "--cert", "--key", "--header", "--keys", "--log"}
INPUTS |= {"--phone-list", "--lessons", "--on-hot", "--to", "--to-scheme", "load"}
BEFORE_PATH = {"--connect": "file:", "--to": "file:", "--header": "Token=file:"}
SCAN = ["scan", "-c", "demo", "--limit", "2"]


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refused(folder, *words, **variables):
    """The message of a command that must change no file."""
    before = contents(folder)
    message = run(*words, code=2, **variables).err
    assert contents(folder) == before, words
    return message


@functools.cache
def file_options(*command):
    found = (re.search(r"(--[\w-]+)(?: (\S+))?", entry) for entry in option_entries(*command))
    return {
        option[1]
        for option in found
        if re.search("FILE|PATH|FOLDER|PROGRAM|TARGET", option[2] or "")
    }


def naming(place, path):
    return [place, BEFORE_PATH.get(place, "") + path] if place.startswith("-") else [path]


@pytest.mark.parametrize("command", commands())
def test_no_two_names_for_one_file(tmp_path, command):
    places = file_options() | file_options(command)
    if re.search(r"Usage: .*\] \[?FILE", run(command, "--help").out):
        places.add(command)
    assert places <= OUTPUTS | INPUTS
    (tmp_path / "kept.md").write_text("kept\n")
    for output, other in itertools.product(sorted(places & OUTPUTS), sorted(places)):
        if output != other:
            words = [command, *naming(output, "kept.md"), *naming(other, "./kept.md")]
            assert "kept.md, because rowscope" in refused(tmp_path, *words)
    for first, second in itertools.combinations(sorted(places & OUTPUTS), 2):
        words = [command, *naming(first, "new.md"), *naming(second, f"{tmp_path}/new.md")]
        assert "also writes" in refused(tmp_path, *words)


def test_other_names_of_an_input(tmp_path):
    log = tmp_path / "calls.csv"
    shutil.copy(ROOT / "examples/calls.csv", log)
    (tmp_path / "hard.csv").hardlink_to(log)
    (tmp_path / "soft.csv").symlink_to(log)
    (tmp_path / "here").symlink_to(".")
    names = ["calls.csv", "hard.csv", "soft.csv", "here/calls.csv", f"../{tmp_path.name}/calls.csv"]
    for name in names:
        for read, written in {("calls.csv", name), (name, "calls.csv")}:
            words = ["load", "-c", "demo", "--dry-run", read, "-o", written]
            assert f"rowscope reads {read}" in refused(tmp_path, *words)


@pytest.mark.parametrize("ending", [".partial", ".resume"])
def test_the_files_beside_an_export(tmp_path, ending):
    shutil.copy(FORMATS / "calls-1.scheme", f"out{ending}")
    assert "rowscope reads" in refused(tmp_path, *SCAN, "-s", f"out{ending}", "-o", "out")
    shutil.copy(FORMATS / "recording-1.db", f"out{ending}")
    assert "is a recording" in refused(tmp_path, *SCAN, "-o", "out")
    words = ["load", "-", "-c", "demo", "--dry-run", "-o", "new", "--rejects", f"new{ending}"]
    assert "also writes" in refused(tmp_path, *words)


@pytest.mark.parametrize("words", ["load - -c demo --dry-run", "detect --keys -", "review --log -"])
def test_standard_input(tmp_path, words):
    shutil.copy(ROOT / "examples/calls.csv", "calls.csv")
    before = contents(tmp_path)
    with (tmp_path / "calls.csv").open() as log:
        done = subprocess.run(
            [CHECKED, *words.split(), "-o", "calls.csv"],
            stdin=log,
            env=environment(),
            capture_output=True,
            text=True,
            check=False,
        )
    assert (done.returncode, contents(tmp_path)) == (2, before)
    assert "reads /dev/stdin" in done.stderr


def test_files_that_no_option_names(tmp_path):
    own = tmp_path / "config/rowscope"
    shutil.copytree(FORMATS / "lessons-1", own / "lessons")
    (own / "schemes").mkdir()
    scheme = own / "schemes/mine.scheme"
    shutil.copy(FORMATS / "calls-1.scheme", scheme)
    (own / "secret").write_text("word\n")
    (own / "profiles").write_text("[p]\nconnect = demo\nheader = Token=file:secret\n")
    for words, path in [
        (["tables", "-c", "@p"], own / "profiles"),
        (["tables", "-c", "@p"], own / "secret"),
        (["splits", "-s", "mine"], scheme),
        (["schemes"], scheme),
        (["learn", "--list"], min((own / "lessons").glob("*.lesson"))),
    ]:
        assert f"rowscope reads {path}" in refused(tmp_path, *words, "-o", path)


def test_a_saved_scheme_is_an_output_too(tmp_path):
    folder = tmp_path / "config/rowscope/schemes"
    folder.mkdir(parents=True)
    run("detect", "-c", "demo:shop", "--save", "-o", folder / "orders.scheme", code=2)
    assert not list(folder.iterdir())


def test_a_hook_that_is_found_on_the_path(tmp_path):
    hook = tmp_path / "bin/hook"
    hook.parent.mkdir()
    hook.write_text("#!/bin/sh\n")
    hook.chmod(0o700)
    words = ["record", "-c", "demo", "new", "--for", "1s", "--on-hot", "hook", "-o", hook]
    assert "rowscope reads" in run(*words, code=2, PATH=str(hook.parent)).err
    assert hook.read_text() == "#!/bin/sh\n"


def test_a_recording_is_never_replaced(tmp_path):
    for name in ("old", "old.md"):
        shutil.copy(FORMATS / "recording-1.db", name)
    for name in ("old", "old-wal", "old-shm", "old-journal"):
        assert "old is a recording" in refused(tmp_path, *SCAN, "-o", name)
    assert "is a recording" in refused(tmp_path, "report", "-c", "demo:night", "old.md")
    assert "is a recording" in refused(tmp_path, "snapshot", "-c", "demo", "old-wal")
    assert "not a snapshot" in refused(tmp_path, "snapshot", "-c", "demo", "old")
    assert "also writes" in refused(tmp_path, "record", "-c", "demo", "new", "-o", "new-wal")


def test_an_earlier_output_is_replaced(tmp_path):
    for _ in range(2):
        run(*SCAN, "-s", "calls", "-o", "calls")
        run("snapshot", "-c", "demo", "demo")
    assert (tmp_path / "calls").read_text() == run(*SCAN).out


def test_a_failed_command_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "out").write_text("kept\n")
    for words, code in [
        ("scan -c demo", 2),
        ("scan -c demo -t absent --limit 1", 3),
        ("lookup -c demo -s timeline person=p1", 5),
        ("detect --keys -", 1),
    ]:
        run(*words.split(), "-o", "out", code=code, stdin=b"a\nb\n")
        assert {path.name: path.read_text() for path in tmp_path.glob("out*")} == {"out": "kept\n"}


@pytest.mark.parametrize("name", ["a.parquet", "a.XLSX", "a.csv.gz", "a.avro", "a.json", "a.tsv"])
def test_an_ending_of_another_format_is_refused(tmp_path, name):
    assert f"does not write .{name.split('.')[-1]} files" in refused(tmp_path, *SCAN, "-o", name)


def test_the_ending_chooses_the_format(tmp_path):
    for name, form in {
        "a.CSV": "csv",
        "a.ndjson": "jsonl",
        "a.txt": "table",
        "a.2019": "table",
    }.items():
        run(*SCAN, "-o", name)
        assert (tmp_path / name).read_text() == run(*SCAN, "-f", form).out
    run(*SCAN, "-f", "jsonl", "-o", "a.json")
    assert "does not write" in refused(tmp_path, *SCAN, "-f", "csv", "-o", "a.csv.gz")


def test_a_source_file_is_not_counted_in_rows(tmp_path):
    notes = run("code", "-s", "calls", "--language", "java", "-o", "RowKeys.java").err
    assert notes == "rowscope: RowKeys.java is complete\n"
    assert "class RowKeys" in (tmp_path / "RowKeys.java").read_text()
