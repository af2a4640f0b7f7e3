"""Our .proto file agrees with those in HBase's jar."""

import re
import zipfile

import pytest

from tests.hbase.cluster import jars
from tests.paths import ROOT

pytestmark = pytest.mark.hbase
# These have the same form on the wire.
ALIKE = {"string": "bytes", "int32": "int64"}
SHARED = {
    "BinaryComparator": ["BinaryPrefixComparator"],
    "RowFilter": ["FamilyFilter", "QualifierFilter", "ValueFilter"],
    "PrefixFilter": ["ColumnPrefixFilter", "InclusiveStopFilter", "MultipleColumnPrefixFilter"],
    "PageFilter": ["ColumnCountGetFilter"],
    "SkipFilter": ["WhileMatchFilter"],
    "TableState": ["DeprecatedTableState"],
}


def definitions(text):
    """For each message or enum, from a number to the name and type that it has there."""
    found, path = {}, []
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    pattern = r"(\S+)\s*\{|(\})|(?:([\w.]+)\s+)?(\w+)\s*=\s*(\d+)\s*[;\[]"
    for opened, closed, kind, name, number in re.findall(pattern, text):
        if opened:
            path.append(opened)
            found[".".join(path)] = {}
        elif closed:
            path.pop()
        elif path:
            found[".".join(path)][int(number)] = (name, ALIKE.get(kind, kind))
    return found


def test_numbers_names_and_types():
    theirs = {}
    with zipfile.ZipFile(next(jars("server").glob("hbase-protocol-shaded-*.jar"))) as jar:
        for name in jar.namelist():
            if re.fullmatch(r"[A-Z]\w+\.proto", name):
                theirs |= definitions(jar.read(name).decode())
    ours = definitions((ROOT / "net/shared/hbase.proto").read_text())
    assert ours.pop("Empty") == {}
    assert len(ours) > 70
    for message, fields in ours.items():
        assert fields.items() <= theirs[message].items(), message
        for other in SHARED.get(message, []):
            kinds = {number: kind for number, (_, kind) in theirs[other].items()}
            assert kinds == {number: kind for number, (_, kind) in fields.items()}, other
