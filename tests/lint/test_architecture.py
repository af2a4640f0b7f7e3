"""docs/architecture.md against the tree."""

import re

from tests.layers import LAYERS, LEVELS
from tests.paths import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()


def test_its_paths_exist():
    paths = re.findall(rf"`((?:{'|'.join(LAYERS)}|tests|docs)/[^`A-Z]*)`", PAGE)
    assert len(paths) > 50
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_folder_of_a_layer_has_a_level_and_is_in_the_picture():
    picture = PAGE.split("```")[1]
    for layer in set(LEVELS) - {""}:
        folders = {path.name for path in (ROOT / layer).iterdir() if path.is_dir()}
        assert folders <= set(" ".join(LEVELS[layer]).split())
        assert [name for name in folders if f"{name}/" not in picture] == []
