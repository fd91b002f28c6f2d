"""Writes TsFiles with Apache's Python (C++) writer, whose layout differs in places from Java's.

    tsfile_write.py FOLDER

It writes table.tsfile and tree.tsfile, each with two flushes and over 256 devices, and beside
each a .jsonl with the rows that it gave the writer, in the shape that TsFileDump.java prints.
"""

import json
import random
import sys
from pathlib import Path

from tsfile import (
    ColumnCategory,
    ColumnSchema,
    Field,
    RowRecord,
    TableSchema,
    Tablet,
    TimeseriesSchema,
    TSDataType,
    TsFileWriter,
)

DEVICES = 300
FIELDS = {
    "on": (TSDataType.BOOLEAN, lambda: random.random() < 0.5),
    "small": (TSDataType.INT32, lambda: random.randrange(-(2**31), 2**31)),
    "large": (TSDataType.INT64, lambda: random.randrange(-(2**63), 2**63)),
    "single": (TSDataType.FLOAT, lambda: random.randrange(-999, 999) / 8),
    "double": (TSDataType.DOUBLE, random.random),
    "note": (TSDataType.STRING, lambda: random.choice(["ok", "a,b", "Größe 温度"])),
}


def batches(writer):
    """Yields each device's number and rows, twice over. The first device needs several pages."""
    for flush in range(2):
        for device in range(DEVICES):
            present = {name: random.choice([0, 0.5, 1]) if device else 1 for name in FIELDS} | {"on": 1}
            times = range(flush * 100_000, flush * 100_000 + (2 if device or flush else 10_500))
            yield device, [{"time": t} | {n: f[1]() for n, f in FIELDS.items() if random.random() < present[n]} for t in times]
        writer.flush()


def write_table(writer):
    names, types = ["unit", *FIELDS], [TSDataType.STRING, *(field[0] for field in FIELDS.values())]
    categories = [ColumnCategory.TAG] + [ColumnCategory.FIELD] * len(FIELDS)
    writer.register_table(TableSchema("t", [ColumnSchema(*column) for column in zip(names, types, categories)]))
    for device, rows in batches(writer):
        tablet = Tablet(names, types, len(rows))
        tablet.set_table_name("t")
        for index, row in enumerate(rows):
            row["unit"] = f"d{device}"
            tablet.add_timestamp(index, row["time"])
            for name in row.keys() - {"time"}:
                tablet.add_value_by_name(name, index, row[name])
        writer.write_table(tablet)
        yield from rows


def write_tree(writer):
    for device in range(DEVICES):
        for name, (kind, _) in FIELDS.items():
            writer.register_timeseries(f"root.plant.d{device}", TimeseriesSchema(name, kind))
    for device, rows in batches(writer):
        for row in rows:
            fields = [Field(name, row[name], FIELDS[name][0]) for name in FIELDS if name in row]
            row["device"] = f"root.plant.d{device}"
            writer.write_row_record(RowRecord(row["device"], row["time"], fields))
        yield from rows


def main():
    random.seed(1)
    for name, write in (("table", write_table), ("tree", write_tree)):
        path = Path(sys.argv[1], name)
        with TsFileWriter(f"{path}.tsfile") as writer:
            path.with_suffix(".jsonl").write_text("".join(json.dumps(row) + "\n" for row in write(writer)))


main()
