"""Whether `detect` gets a design whole. `python -m tests.designs.judge` prints the verdicts."""

import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from tests.designs import ordinary, public, unseen
from tests.designs.parts import Chance, Design, Field
from tests.program import ask, printed, run

SAMPLE = 500
FRESH = 30


def is_same(found: object, true: Field) -> bool:
    if isinstance(true, datetime):
        try:
            return datetime.fromisoformat(str(found)).replace(tzinfo=UTC) == true
        except ValueError:
            return False
    # The keys cannot tell a padded number from a code, so its zeros may be shown.
    return str(found) == str(true).zfill(len(str(found)) if isinstance(true, int) else 0)


def listed(key: bytes) -> str:
    """As a line of a file of keys, whose ends are trimmed."""
    return printed(key).replace(" ", "\\x20")


def detect(design: Design, count: int = SAMPLE) -> tuple[int, str]:
    chance = Chance(1)
    keys = [listed(design.write(chance)[0]) for _ in range(count)]
    result = run("detect", "--keys", "-", stdin="\n".join(keys).encode(), code=None)
    return result.code, result.out


def fault_in(design: Design, code: int, scheme: str) -> str | None:
    """None if the scheme reads new keys as their writer meant them, and a lookup finds them."""
    if code != (design.salt == "random") or "This fits 100% of" not in scheme:
        return f"exit code {code}, {scheme.splitlines()[:1]}"
    if ("let    salt" in scheme) != (design.salt != "none"):
        return "the salt is wrong"
    chance = Chance(2)
    rows = [design.write(chance) for _ in range(FRESH)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "found.scheme"
        path.write_text(scheme)
        decoded = ask(
            "decode", "-s", path, "--", *(printed(key) for key, _ in rows), code=None
        ).rows
        if len(decoded) != len(rows):
            return "some keys are not read"
        for (key, true), row in zip(rows, decoded, strict=True):
            found = list((row["fields"] or {}).values())
            if len(found) != len(true) or not all(map(is_same, found, true)):
                return f"{printed(key)} is read as {found}, not {list(map(str, true))}"
            if design.salt != "none" and not row["salt_ok"]:
                return f"{printed(key)} gets another salt"
        words = [f"{name}={value}" for name, value in decoded[0]["fields"].items()]
        scans = ask("plan", "-s", path, *words, code=None).rows
    key = rows[0][0]
    if not any(unprinted(scan["start"]) <= key < unprinted(scan["stop"]) for scan in scans):
        return f"a lookup of {words} misses {printed(key)}"
    return None


def unprinted(text: str) -> bytes:
    return text.encode().decode("unicode_escape").encode("latin-1")


def report(designs: list[Design], names: list[str]) -> None:
    chosen = [design for design in designs if not names or design.name in names]
    whole = 0
    for design in chosen:
        code, scheme = detect(design)
        fault = fault_in(design, code, scheme)
        whole += fault is None
        lines = [line for line in scheme.splitlines() if line.startswith(("key", "let"))]
        print(f"{design.name}: {fault or 'whole'}\n    " + "\n    ".join(lines), flush=True)
    print(f"{whole} of {len(chosen)} whole\n")


if __name__ == "__main__":
    for module in (public, ordinary, unseen):
        report(module.DESIGNS, sys.argv[1:])
