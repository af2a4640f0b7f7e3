"""The script that an engineer would write to load a call log: PORT TABLE FILE."""

import csv
import sys

import happybase
import xxhash

port, name, path = sys.argv[1:]
table = happybase.Connection("127.0.0.1", int(port)).table(name)
with open(path) as file, table.batch(batch_size=15000) as batch:
    for call in csv.DictReader(file):
        time = call["time"]
        for phone, peer, flag in (
            (call["caller"], call["callee"], "1"),
            (call["callee"], call["caller"], "0"),
        ):
            salt = xxhash.xxh32_intdigest((phone + time[:4] + time[5:7]).encode()) % 300
            batch.put(
                f"{salt:03d}_{phone}_{time}",
                {"f:peer": peer, "f:dur": call["seconds"], "f:flag": flag},
            )
