"""Converts between CSV and the binary formats with pyarrow and calamine, to make inputs and to check outputs.

Usage: tables.py FORMAT IN FORMAT OUT
"""

import csv
import sys

import pyarrow
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet
from python_calamine import CalamineWorkbook

READ = {"csv": pyarrow.csv.read_csv, "parquet": pyarrow.parquet.read_table, "arrow": pyarrow.feather.read_table}
WRITE = {"csv": pyarrow.csv.write_csv, "parquet": pyarrow.parquet.write_table, "arrow": pyarrow.feather.write_feather}


def print_workbook(source: str, target: str) -> None:
    book = CalamineWorkbook.from_path(source)
    with open(target, "w", newline="", encoding="utf-8") as out:
        for index, name in enumerate(book.sheet_names):
            csv.writer(out, lineterminator="\n").writerows(book.get_sheet_by_name(name, load_merged_cells=False).to_python()[min(index, 1) :])


def main(source_format: str, source: str, target_format: str, target: str) -> None:
    if source_format == "xlsx":
        print_workbook(source, target)
    else:
        WRITE[target_format](READ[source_format](source), target)


main(*sys.argv[1:])
