"""tests/layers.py on small trees that are really compiled."""

import json
import subprocess

import pytest

from tests.layers import problems


@pytest.fixture
def check(tmp_path):
    def compile_and_check(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        build = tmp_path / "build"
        build.mkdir()
        sources = [name for name in files if name.endswith(".c")]
        entries = [{"file": f"../{name}", "output": f"{n}.o"} for n, name in enumerate(sources)]
        for entry in entries:
            command = ["cc", "-w", "-I..", "-c", entry["file"], "-o", entry["output"]]
            subprocess.run(command, cwd=build, check=True)
        (build / "compile_commands.json").write_text(json.dumps(entries))
        return problems(tmp_path, build)

    return compile_and_check


def function(name, *called):
    body = "".join(f"void {other}(void); {other}();" for other in called)
    return f"void {name}(void) {{ {body} }}\n"


def test_downward_uses_and_new_folders_pass(check):
    files = {
        "tui/a.c": '#include <curses.h>\n#include "net/new/b.h"\n' + function("a", "b", "c"),
        "net/new/b.h": "",
        "net/new/b.c": '#include "net/new/b.h"\n' + function("b", "c", "socket"),
        "cluster/rows/c.c": function("c"),
    }
    assert check(files) == []


@pytest.mark.parametrize(
    ("user", "used", "reason"),
    [
        ("base/a", "keys/b", "base may not use keys, which is above it"),
        ("net/a", "lessons/b", "net may not use lessons, which is beside it"),
        ("lessons/a", "net/b", "lessons may not use net, which is beside it"),
        ("jobs/core/a", "jobs/input/b", "jobs/core may not use jobs/input, which is above it"),
        ("offline/demo/a", "net/thrift/b", "offline may not use net, which is beside it"),
        ("net/rpc/a", "net/thrift/b", "net/rpc may not use net/thrift, which is beside it"),
        ("tui/state/a", "tui/views/b", "tui/state may not use tui/views, which is above it"),
        (
            "cluster/rows/a",
            "cluster/backend",
            "cluster/rows may not use cluster/backend, which is above it",
        ),
    ],
)
@pytest.mark.parametrize("by", ["include", "call"])
def test_wrong_direction(check, user, used, reason, by):
    text = f'#include "{used}.h"\n' if by == "include" else function("a", "b")
    use = f"includes {used}.h" if by == "include" else f"uses b of {used}.c"
    files = {f"{user}.c": text, f"{used}.c": function("b"), f"{used}.h": ""}
    assert check(files) == [f"{user}.c {use}: {reason}"]


def test_an_include_by_relative_path(check):
    (problem,) = check({"base/a.h": '#include "../tui/b.h"\n', "tui/b.h": "", "tui/b.c": "int b;"})
    assert problem.endswith("base may not use tui, which is above it")


def test_modules_that_include_each_other(check):
    files = {"keys/a.c": '#include "keys/b.h"\n', "keys/b.c": '#include "keys/a.h"\n'}
    assert check(files | {"keys/a.h": "", "keys/b.h": ""}) == [
        "circle keys/a -> keys/b -> keys/a: keys/a.c includes keys/b.h; keys/b.c includes keys/a.h"
    ]


def test_a_longer_circle_of_calls(check):
    (problem,) = check({f"tui/{a}.c": function(a, b) for a, b in ["ab", "bc", "ca"]})
    assert problem.startswith("circle tui/a -> tui/b -> tui/c -> tui/a: tui/a.c uses b of tui/b.c;")


def test_folders_in_a_circle_whose_modules_are_not(check):
    files = {
        "keys/one/a.c": function("a", "b"),
        "keys/two/b.c": function("b", "c"),
        "keys/one/c.c": function("c"),
    }
    (problem,) = check(files)
    assert problem.startswith("circle keys/one -> keys/two -> keys/one:")


def test_a_folder_that_is_above_and_below_its_subfolders(check):
    files = {
        "keys/top.c": function("top", "middle"),
        "keys/inner/middle.c": function("middle", "bottom"),
        "keys/bottom.c": function("bottom"),
    }
    assert check(files) == [
        "keys is above and below its subfolders: keys/top.c uses middle of keys/inner/middle.c; "
        "keys/inner/middle.c uses bottom of keys/bottom.c"
    ]


@pytest.mark.parametrize(
    ("file", "text", "library"),
    [
        ("jobs/a.h", "#include <curses.h>", "curses"),
        ("net/a.h", "#include <readline/history.h>", "readline"),
        ("lessons/a.c", function("a", "rl_initialize"), "readline"),
        ("keys/a.h", "#include <thrift/c_glib/thrift.h>", "Thrift"),
        ("base/a.h", "#include <sys/socket.h>", "sockets"),
        ("offline/a.h", "#include <sys/socket.h>", "sockets"),
        ("keys/a.c", function("a", "g_socket_client_new"), "sockets"),
    ],
)
def test_forbidden_library(check, file, text, library):
    (problem,) = check({file: text, "cli/main.c": function("main")})
    assert problem.startswith(file)
    assert problem.endswith(f"may not use {library}")
