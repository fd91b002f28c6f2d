"""Prints the rows of TsFiles as JSON Lines, as Apache's Python (C++) reader returns them.

    tsfile_dump.py [OPTION...] FILE [[OPTION...] FILE]...

The options (--table, --since, --until, --where, --column) and the output are those of TsFileDump.java.
This reader has no decoder for BOOLEAN in RLE, which is the Java default: it fails with "Out of memory".
"""

import json
import math
import sys
from functools import reduce
from operator import and_

import numpy
from tsfile import TSDataType, TsFileReader, tag_eq

NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def plain(value, kind):
    if kind == TSDataType.BLOB:
        return "0x" + bytes(value).hex()
    if kind == TSDataType.DATE:
        return value.isoformat()
    if kind in (TSDataType.FLOAT, TSDataType.DOUBLE) and not math.isfinite(value):
        return NOT_FINITE[str(float(value))]
    if kind == TSDataType.FLOAT:
        return float(str(numpy.float32(value)))
    return value


def print_rows(rows, columns, lead):
    with rows:
        while rows.next():
            row = {"time": rows.get_value_by_index(1), **lead}
            for index, (name, kind) in enumerate(columns, 2):
                if not rows.is_null_by_index(index):
                    row[name] = plain(rows.get_value_by_index(index), kind)
            print(json.dumps(row, ensure_ascii=False, separators=(",", ":")))


def dump(path, options):
    times = int(options.get("--since", [-(2**63)])[0]), int(options.get("--until", [2**63 - 1])[0])
    where = dict(pair.split("=", 1) for pair in options.get("--where", []))

    def wanted(option, name):
        return name in options.get(option, [name])

    with TsFileReader(path) as reader:
        tables = reader.get_all_table_schemas()
        for name in sorted(name for name in tables if wanted("--table", name)):
            fields = [c for c in tables[name].get_field_columns() if wanted("--column", c.column_name)]
            columns = [(c.column_name, c.data_type) for c in tables[name].get_tag_columns() + fields]
            tags = reduce(and_, (tag_eq(*pair) for pair in where.items())) if where else None
            print_rows(reader.query_table(name, [c[0] for c in columns], *times, tag_filter=tags), columns, {})
        if tables:
            return
        for device, schema in reader.get_all_timeseries_schemas().items():
            names = ((s.get_timeseries_name(), s.get_data_type()) for s in schema.get_timeseries_list())
            columns = sorted(c for c in names if c[0] and wanted("--column", c[0]))
            if columns and where.get("device", device) == device:
                print_rows(reader.query_timeseries(device, [c[0] for c in columns], *times), columns, {"device": device})


def main():
    options, args = {}, iter(sys.argv[1:])
    for arg in args:
        if arg.startswith("--"):
            options.setdefault(arg, []).append(next(args))
        else:
            dump(arg, options)
            print()
            options = {}


main()
