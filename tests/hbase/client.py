"""A client that shares no code with rowscope: thriftpy2 over HBase's own Thrift2 IDL."""

import contextlib
import functools
import io
import itertools
import zipfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import thriftpy2
import thriftpy2.rpc

from tests.hbase.cluster import jars

Cells = dict[bytes, bytes]
Rows = dict[bytes, Cells]


@functools.cache
def idl() -> Any:
    with zipfile.ZipFile(next(jars("server").glob("hbase-thrift-*.jar"))) as jar:
        text = jar.read("org/apache/hadoop/hbase/thrift2/hbase.thrift").decode()
    return thriftpy2.load_fp(io.StringIO(text), module_name="hbase2_thrift")


def table_name(table: str) -> Any:
    namespace, _, qualifier = table.rpartition(":")
    return idl().TTableName(ns=(namespace or "default").encode(), qualifier=qualifier.encode())


def as_bytes(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


class Client:
    def __init__(self, port: int) -> None:
        self.port = port

    def connect(self) -> Any:
        service = idl().THBaseService
        connection = thriftpy2.rpc.make_client(service, "127.0.0.1", self.port, timeout=240_000)
        return contextlib.closing(connection)

    def call(self, method: str, *arguments: Any) -> Any:
        """One call on a new connection, since the gateway drops idle ones."""
        with self.connect() as connection:
            return getattr(connection, method)(*arguments)

    def exists(self, table: str) -> bool:
        return bool(self.call("tableExists", table_name(table)))

    def create(
        self, table: str, splits: Sequence[bytes] = (), families: str = "f", **family: int
    ) -> None:
        columns = [
            idl().TColumnFamilyDescriptor(name=name.encode(), **family) for name in families.split()
        ]
        descriptor = idl().TTableDescriptor(tableName=table_name(table), columns=columns)
        self.call("createTable", descriptor, list(splits) or None)

    def disable(self, table: str) -> None:
        self.call("disableTable", table_name(table))

    def tables(self, pattern: str = ".*") -> list[str]:
        names = self.call("getTableNamesByPattern", pattern, False)
        full = (as_bytes(name.ns) + b":" + as_bytes(name.qualifier) for name in names)
        return sorted(name.decode().removeprefix("default:") for name in full)

    def drop(self, *tables: str) -> None:
        """Several at once, because most of the time goes in waiting for the master."""

        def drop_one(table: str) -> None:
            if self.call("isTableEnabled", table_name(table)):
                self.disable(table)
            self.call("deleteTable", table_name(table))

        with ThreadPoolExecutor(12) as pool:
            list(pool.map(drop_one, tables))

    def results(self, table: str, **scan: Any) -> Any:
        """A list of TResult. `scan` holds fields of a TScan."""
        asked = idl().TScan(caching=10000, **scan)
        return self.call("getScannerResults", table.encode(), asked, 10**6)

    def scan(self, table: str, **scan: Any) -> Rows:
        return {
            as_bytes(result.row): {
                as_bytes(c.family) + b":" + as_bytes(c.qualifier): as_bytes(c.value)
                for c in result.columnValues
            }
            for result in self.results(table, **scan)
        }

    def delete(self, table: str, key: bytes) -> None:
        self.call("deleteSingle", table.encode(), idl().TDelete(row=key))

    def put(
        self, table: str, rows: Iterable[tuple[bytes, Cells]], timestamp: int | None = None
    ) -> None:
        puts = (
            idl().TPut(
                row=key,
                columnValues=[
                    idl().TColumnValue(*column.split(b":", 1), value, timestamp)
                    for column, value in cells.items()
                ],
            )
            for key, cells in rows
        )
        while batch := list(itertools.islice(puts, 5000)):
            self.call("putMultiple", table.encode(), batch)
