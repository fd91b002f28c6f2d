"""Prints the cells of workbooks as JSON, as python-calamine or openpyxl reads them.

    workbook_dump.py calamine|openpyxl FILE...

Each file is {"error": text} or {"sheets": [{"name", "rows"}]}. Rows start at A1. A cell is null, a
number, a boolean or a string; a time is {"time": ISO 8601}, and openpyxl's formula is {"formula": text}.
openpyxl also gives each sheet's "frozen" cell, its column "widths", and whether A1 is "bold".
"""

import datetime
import json
import sys


def plain(value):
    if isinstance(value, datetime.timedelta):
        minutes, millis = divmod(round(value.total_seconds() * 1000), 60_000)
        return {"time": f"{minutes // 60:02}:{minutes % 60:02}:{millis / 1000:06.3f}"}
    if isinstance(value, (datetime.datetime, datetime.time)):
        return {"time": value.isoformat(timespec="milliseconds")}
    if isinstance(value, datetime.date):
        return {"time": value.isoformat()}
    return None if value == "" else value


def with_calamine(path):
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    book = CalamineWorkbook.from_path(path)
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            yield {"name": sheet.name, "rows": [[plain(value) for value in row] for row in rows]}


def with_openpyxl(path):
    import openpyxl

    for sheet in openpyxl.load_workbook(path):
        yield {
            "name": sheet.title,
            "rows": [[{"formula": c.value} if c.data_type == "f" else plain(c.value) for c in row] for row in sheet.rows],
            "frozen": sheet.freeze_panes,
            "bold": bool(sheet["A1"].font.b),
            "widths": [column.width for column in sheet.column_dimensions.values()],
        }


def dump(read, path):
    try:
        return {"sheets": list(read(path))}
    except Exception as error:
        return {"error": repr(error)}


reader = {"calamine": with_calamine, "openpyxl": with_openpyxl}[sys.argv[1]]
json.dump([dump(reader, path) for path in sys.argv[2:]], sys.stdout)
