"""Phones are hidden where text leaves the program, so few files need to know of masks."""

import re

from tests.layers import LAYERS
from tests.paths import ROOT

MOST_FILES = 25

# Other meanings of the word: the system's own names, and files that speak only of bit masks.
SYSTEM_NAMES = re.compile(r"pthread_sigmask|SIG_SETMASK|mousemask|\bumask|bit mask")
HELP_EXAMPLE = re.compile(r'"-c demo[^"]*"')
BIT_MASK_FILES = {
    "keys/detect/salt/buckets.c",
    "keys/detect/salt/formulas.c",
    "keys/language/functions/arithmetic.c",
}


def test_few_files_know_of_masks():
    found = [
        str(path.relative_to(ROOT))
        for layer in LAYERS
        for path in sorted((ROOT / layer).rglob("*.[ch]"))
        if "mask" in SYSTEM_NAMES.sub("", HELP_EXAMPLE.sub("", path.read_text())).lower()
    ]
    files = [name for name in found if name not in BIT_MASK_FILES]
    assert len(files) <= MOST_FILES, (
        f"{len(files)} files mention masks; give the data to jobs/output/ or to tui/widgets/draw.h,"
        " which hide phones themselves:\n" + "\n".join(files)
    )
