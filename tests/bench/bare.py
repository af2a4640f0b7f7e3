"""The least that a client can do: send Thrift2 scans, and throw the replies away unread."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

from thriftpy2.protocol.binary import TBinaryProtocol
from thriftpy2.thrift import TMessageType
from thriftpy2.transport.memory import TMemoryBuffer

from tests.hbase.client import idl

PAGE_ROWS = 5000


def scan_request(table: str, start: bytes, stop: bytes, columns: str = "") -> bytes:
    scan = idl().TScan(startRow=start, stopRow=stop, caching=PAGE_ROWS, cacheBlocks=False)
    if columns:
        scan.columns = [idl().TColumn(*name.encode().split(b":")) for name in columns.split(",")]
    buffer = TMemoryBuffer()
    protocol = TBinaryProtocol(buffer)
    protocol.write_message_begin("getScannerResults", TMessageType.CALL, 0)
    idl().THBaseService.getScannerResults_args(table.encode(), scan, PAGE_ROWS).write(protocol)
    return bytes(buffer.getvalue())


def discard(port: int, requests: list[bytes]) -> int:
    """The gateway answers all, and then hangs up, so no reply needs parsing to find its end."""
    space = bytearray(1 << 20)
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"".join(requests))
        connection.shutdown(socket.SHUT_WR)
        return sum(iter(lambda: connection.recv_into(space), 0))


def discard_table(
    port: int, table: str, splits: list[bytes], columns: str, connections: int
) -> int:
    """One page for each region, which must hold under PAGE_ROWS. Returns the bytes received."""
    edges = zip([b"", *splits], [*splits, b""], strict=True)
    requests = [scan_request(table, start, stop, columns) for start, stop in edges]
    with ThreadPoolExecutor(connections) as pool:
        shares = [requests[i::connections] for i in range(connections)]
        return sum(pool.map(lambda share: discard(port, share), shares))


class BareCall:
    """One scan, timed on a connection that stays open."""

    def __init__(self, port: int, request: bytes) -> None:
        self.request = request
        self.size = discard(port, [request])
        self.connection = socket.create_connection(("127.0.0.1", port))

    def __call__(self) -> float:
        began = time.perf_counter()
        self.connection.sendall(self.request)
        self.connection.recv(self.size, socket.MSG_WAITALL)
        return time.perf_counter() - began
