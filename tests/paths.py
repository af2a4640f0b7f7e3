"""Where ./dev puts things."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "build/release/rowscope"
CHECKED = ROOT / "build/checked/rowscope"  # built with sanitizers
KEPT_CLUSTER = (ROOT / "build/hbase").resolve()
THREADS = ROOT / "build/threads/rowscope"  # built with ThreadSanitizer
