"""The script that an operator would write to export a table as CSV: PORT TABLE COLUMNS."""

import csv
import sys

import happybase

port, table, names = sys.argv[1:]
columns = [name.encode() for name in names.split(",")]
writer = csv.writer(sys.stdout, lineterminator="\n")
writer.writerow(["key", *names.split(",")])
for key, cells in happybase.Connection("127.0.0.1", int(port)).table(table).scan(batch_size=5000):
    writer.writerow([key.decode(), *(cells[column].decode() for column in columns)])
