"""`rowscope code`: its options, what it refuses, and files that javac and python then run."""

import subprocess
import sys

import pytest

from tests.code import running
from tests.code.cases import DAY, design, salted
from tests.code.running import CHECK_FAILED
from tests.designs import ordinary, public, unseen
from tests.designs.judge import detect
from tests.paths import ROOT
from tests.program import ask, run

PASSED = "The keys are the same as rowscope's.\n"


@pytest.fixture
def scheme(tmp_path):
    def save(text):
        (tmp_path / "a.scheme").write_text(text)
        return tmp_path / "a.scheme"

    return save


def test_jsonl_has_the_language_and_the_text():
    for language in ["java", "python"]:
        words = ["code", "-s", "calls", "--language", language]
        assert ask(*words).rows == [{"language": language, "text": run(*words).out.rstrip("\n")}]
    assert "public final class RowKeys {" in run("code", "-s", "calls").out


def test_both_files_run_as_programs(tmp_path):
    run("code", "-s", "calls", "--class", "com.example.Keys", "-o", tmp_path / "Keys.java")
    (tmp_path / "keys.py").write_text(run("code", "-s", "calls", "--language", "python").out)
    running.compile_java(tmp_path)
    java = ["java", "-cp", running.class_path(tmp_path), "com.example.Keys"]
    assert subprocess.check_output(java, text=True) == PASSED
    python = [sys.executable, "-O", tmp_path / "keys.py"]
    assert subprocess.check_output(python, text=True) == PASSED

    (tmp_path / "keys.py").write_text((tmp_path / "keys.py").read_text().replace("= 300", "= 299"))
    altered = subprocess.run(python, capture_output=True, text=True)
    assert (altered.returncode, altered.stdout) == (1, "")
    assert "but rowscope 176_13112341234_2019-02-13 12:12:12" in altered.stderr


# In Java and in Python: the buckets, the zone, the split keys, and the end of a period.
ALTERATIONS = [
    [("BUCKETS = 300", "BUCKETS = 301")] * 2,
    [("+08:00", "+07:00"), ("hours=8", "hours=7")],
    [("i < 299", "i < 300"), ("range(299)", "range(300)")],
    [("plusMonths(1)", "plusMonths(2)"), ("+ clock.month,", "+ clock.month + 1,")],
]


def test_an_altered_file_fails_its_own_check(tmp_path):
    running.write(tmp_path, "Keys", "-s", "calls")
    for number, changes in enumerate(ALTERATIONS):
        for ending, (old, new) in zip(["java", "py"], changes, strict=True):
            text = (tmp_path / f"Keys.{ending}").read_text().replace(old, new)
            text = text.replace(" Keys", f" Keys{number}")
            (tmp_path / f"Keys{number}.{ending}").write_text(text)
    with running.started(tmp_path) as code:
        assert code.call("Keys", "_main") is None
        for number in range(len(ALTERATIONS)):
            assert code.call(f"Keys{number}", "_main") == CHECK_FAILED


def test_schemes_from_other_commands_and_settings(tmp_path):
    """Each file's own check has rowscope's keys, split keys and bounds."""
    demo = ["-c", "demo", "-t"]
    texts = {
        "Detected": run("detect", *demo, "orders").out,
        "Designed": run("design", *demo, "events", "--read", ":hour", "--regions", "8").out,
        "Saved": "\ufefflet n = 5\r\nfield s text\r\nkey {dec(crc32(s) % n)}\r\n",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.scheme").write_text(text)
        settings = ["--set", "n=1000"] if name == "Saved" else []
        running.write(tmp_path, name, "-s", tmp_path / f"{name}.scheme", *settings)
    running.write(tmp_path, "Chosen", *demo, "calls", "--set", "regions=300")
    running.write(tmp_path, "Fewer", "-s", "calls", "--set", "regions=10")
    with running.started(tmp_path) as code:
        for name in [*texts, "Chosen", "Fewer"]:
            assert code.call(name, "_main") is None
        fewer = ask(
            "key", "-s", "calls", "--set", "regions=10", "15912345678", "1970-01-02 8:00:00"
        )
        assert [code.call("Fewer", "key", "15912345678", DAY)] == fewer.column("key")
        assert len(code.call("Fewer", "split_keys")) == 9
        saved = ask("key", "-s", tmp_path / "Saved.scheme", "--set", "n=1000", "s=x")
        assert [code.call("Saved", "key", "x")] == saved.column("key")


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("a b", "takes a name such as"),
        ("A{}//", "takes a name such as"),
        ("a..B", "takes a name such as"),
        ("1A", "takes a name such as"),
        ("Clé", "takes a name such as"),
        ("A\n", "takes a name such as"),
        ("com.new.Keys", "'new' is a keyword"),
        ("record", "'record' is a keyword"),
        ("java.util.Keys", "from the package java"),
        ("String", "needs the name String"),
        ("com.example.List", "needs the name List"),
        ("java", "needs the name java"),
    ],
)
def test_a_bad_class(name, problem):
    result = run("code", "-s", "calls", "--class", name, code=2)
    assert problem in result.err
    assert not result.out


def test_bad_options():
    assert "java" in run("code", "-s", "calls", "--language", "go", code=2).err
    assert "is for Java" in run("code", "--language", "python", "--class", "A", code=2).err


def test_hidden_digits_would_break_the_code_so_none_is_written():
    result = run("code", "-s", "calls", "--mask", code=2)
    assert "needs all its digits" in result.err
    assert not result.out


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("field price as phoenix-decimal\nkey {price}", "type phoenix-decimal of the field price"),
        ((ROOT / "tests/formats/series-1.scheme").read_text(), "the field metric holds ids"),
        ('field t time\nkey {fmt(t,"yyyy\\xFF")}', "a pattern of fmt()"),
        ('zone +20:00\nfield t time\nkey {fmt(t,"yyyy")}', "the zone +20:00"),
        ("field s text\nkey {be(any(5000),2)}{s}", "any() allows more than"),
        ("field s text\nkey {s}\nsplits {dec(i / 2)} for i in 0..3", "the split key '0' twice"),
        ('field s text\nkey {dec(int(cat("x", s)))}', "int() needs a 64-bit decimal number"),
    ],
)
@pytest.mark.parametrize("language", ["java", "python"])
def test_a_scheme_that_cannot_be_written(scheme, text, part, language):
    result = run("code", "-s", scheme(text), "--language", language, code=2)
    assert f"the scheme a cannot be written in {language.title()}: " in result.err
    assert part in result.err
    assert not result.out


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (design("{id}_{other}"), "the key holds no time"),
        (design("{other}_{be(time,8)}"), "the key does not hold the scheme's first field"),
        (design("{other}_{id}_{be(time,8)}"), "to find one id in a range of time"),
        (design("{id}_{be(time ^ 5,8)}"), "the bounds of part 3"),
        (salted("floormod((time - 1500000000000) / 3600000, 8)"), "the bounds of part 1"),
        (salted("(time / 7000 + time / 11000) % 8"), "the salt changes at times that are too"),
    ],
)
def test_the_reason_for_no_scans(scheme, text, reason):
    written = run("code", "-s", scheme(text), "--language", "python").out
    assert f"# There are no scans(): {reason}" in written
    assert "def scans" not in written


def test_the_manual_shows_real_output():
    page = (ROOT / "docs/change-a-key.md").read_text()
    shown = page.split("```java\n")[1].split("```")[0]
    written = run("code", "-s", "calls", "--language", "java").out
    assert "key(" in shown
    assert " ".join(shown.split()) in " ".join(written.split())


@pytest.mark.slow
def test_every_scheme_that_detect_prints(tmp_path):
    names = []
    for known in public.DESIGNS + ordinary.DESIGNS + unseen.DESIGNS:
        if text := detect(known)[1]:
            names.append(f"Keys_{known.name}")
            (tmp_path / "found.scheme").write_text(text)
            running.write(tmp_path, names[-1], "-s", tmp_path / "found.scheme")
    assert len(names) > 50
    with running.started(tmp_path) as code:
        assert [name for name in names if code.call(name, "_main") is not None] == []
