"""Runs each case of the C test programs."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.paths import CHECKED
from tests.program import environment

CASES = [
    (source.stem, case)
    for source in sorted(Path(__file__).parent.glob("*.c"))
    for case in re.findall(r'g_test_add_func\("([^"]+)"', source.read_text())
]


@pytest.mark.parametrize(("program", "case"), CASES)
def test_c(program, case):
    command = [CHECKED.parent / "tests/unit" / program, "-p", case]
    done = subprocess.run(command, capture_output=True, text=True, env=environment(), check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"ok 1 {case}" in done.stdout
