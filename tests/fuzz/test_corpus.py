"""Replays each fuzz target's corpus, which holds its seeds and all that fuzzing has found."""

from pathlib import Path

import pytest

from tests.paths import CHECKED
from tests.program import run

HERE = Path(__file__).parent
TARGETS = sorted(source.stem for source in HERE.glob("*.c") if source.stem != "replay")


@pytest.mark.parametrize("target", TARGETS)
def test_corpus(target):
    files = sorted((HERE / "corpus" / target).iterdir())
    assert int(run(*files, program=CHECKED.parent / "tests/fuzz" / target).out) == len(files) > 0
