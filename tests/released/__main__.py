"""`python -m tests.released PROGRAM` records a released program's behaviour in recording.json."""

import argparse
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from tests.program import commands
from tests.released.behaviour import (
    KEPT_ROWS,
    RECORDING,
    RUNS,
    Answer,
    answer,
    common_options,
    options,
    promised,
)


def record_run(program: Path, line: str) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        kept = promised(line, answer(program, line))
    if not line.startswith("+"):
        del kept["rows"][KEPT_ROWS:]
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.released", description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.resolve()
    recording = {"": options(program, "")}
    common = common_options(recording[""])
    for command in commands(program):
        own = options(program, command).items()
        recording[command] = {name: option for name, option in own if name not in common}
    sections: dict[str, dict[str, Any]] = {
        "options": recording,
        "runs": {line: record_run(program, line) for line in RUNS},
    }
    # A line for each entry, so that a change is easy to review.
    blocks = [
        f'"{name}": {{\n' + ",\n".join(json.dumps(dict([entry]))[1:-1] for entry in entries.items())
        for name, entries in sections.items()
    ]
    RECORDING.write_text("{" + "\n},\n".join(blocks) + "\n}}\n")


if __name__ == "__main__":
    main()
