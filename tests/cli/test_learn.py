"""The list of lessons, and what is said of a broken one."""

import shutil

import pytest

from tests.paths import ROOT
from tests.program import ask, run


def test_the_list():
    rows = ask("learn", "--list").rows
    assert [row["kind"] for row in rows] == ["lesson"] * 9 + ["drill"] * 7
    assert rows[3] == {"name": "salt", "kind": "lesson", "title": "The salt", "done": False}


def test_mistakes_on_the_command_line(tmp_path):
    assert "need a terminal" in run("learn", code=2).err
    assert "no lesson 'slat'" in run("learn", "slat", code=2).err
    assert "No such file" in run("learn", "--list", "--lessons", tmp_path / "none", code=2).err


def test_progress_of_the_first_release(tmp_path):
    (tmp_path / "state/rowscope").mkdir(parents=True)
    shutil.copy(ROOT / "tests/formats/progress-1", tmp_path / "state/rowscope/progress")
    done = [row["name"] for row in ask("learn", "--list").rows if row["done"]]
    assert done == ["keys", "salt", "repair"]


@pytest.mark.parametrize("save", ["{}", "\ufeff{}", "{}\n\n"])
@pytest.mark.parametrize("end", ["\n", " \r\n", "\r"])
def test_a_lesson_as_editors_save_it(tmp_path, save, end):
    text = (ROOT / "examples/our-table.lesson").read_text().replace("\n", end)
    (tmp_path / "1-ours.lesson").write_bytes(save.format(text).encode())
    assert ask("learn", "--list", "--lessons", tmp_path).rows[9]["name"] == "ours"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"title T\n\nsya Hello", ":3: 'sya' is not a statement"),
        (b"title T\n\n  Hello", ":3: this line is indented"),
        (b"title T\nsay $phone", ":2: $phone has no value here"),
        (b"title T\nsay 5 $ each", ":2: write a value as"),
        (b"title T\nsay ${a", ":2: write a value as"),
        (b"title T\nask Why?\npage\nsay a", ":2: this question has no answer"),
        (b"title T\nask Why?\nanswer colour red", ":3: an answer is a number"),
        (b"title T\nask a\nask b", ":3: this page already has `ask`, on line 2"),
        (b"title T\nask a\nanswer word a\nsay b", ":4: `say` must come before the `answer`"),
        (b"title T\nwrong No", ":2: `wrong` must come after an `ask`"),
        (b"title T\npick a b c", ":2: expected pick NAME from CHOICES"),
        (b"title T\nlet a-b = 1", ":2: 'a-b' cannot be a name"),
        (b"title T\ndo Look", ":2: a page with `do` needs"),
        (b"title T\nkind exam", ":2: the kind is lesson or drill"),
        (b"title T\nsay caf\xe9", ":2: this is not UTF-8"),
        ("title T".encode("utf-16"), ":1: this is not UTF-8"),
        (b"", ":1: a lesson needs a title"),
    ],
)
def test_a_broken_lesson_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "bad.lesson").write_bytes(text)
    result = ask("learn", "--list", "--lessons", tmp_path, code=4)
    assert f"bad.lesson{message}" in result.err
    assert len(result.rows) == 16
    assert message in run("learn", "bad", "--lessons", tmp_path, code=2).err


def test_a_lesson_as_windows_and_web_pages_save_it(tmp_path):
    (tmp_path / "mine.LESSON").write_text("title\u00a0Our table\r\nsay Hello\r\n")
    listed = ask("learn", "--list", "--lessons", tmp_path)
    assert ("mine", "Our table") in zip(listed.column("name"), listed.column("title"), strict=True)


def test_a_name_finds_its_own_broken_file(tmp_path):
    (tmp_path / "1-notbad.lesson").write_text("sya Hello")
    assert "no lesson 'bad'" in run("learn", "bad", "--lessons", tmp_path, code=2).err
    (tmp_path / "2-bad.lesson").write_text("title T\nkind exam")
    assert "2-bad.lesson:2:" in run("learn", "bad", "--lessons", tmp_path, code=2).err
