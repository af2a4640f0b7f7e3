"""The script that an operator would write for one month: PORT TABLE PHONE MONTH."""

import sys

import happybase
import xxhash

port, table, phone, month = sys.argv[1:]
salt = xxhash.xxh32_intdigest((phone + month.replace("-", "")).encode()) % 300
connection = happybase.Connection("127.0.0.1", int(port))
for key, cells in connection.table(table).scan(row_prefix=f"{salt:03d}_{phone}_{month}".encode()):
    print(key.decode(), *(value.decode() for value in cells.values()))
