"""The ways in which programs save the same rows."""

import csv
import gzip
import io
import json

import openpyxl
import pandas as pd


def delimited(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


def json_lines(rows, **options):
    return "".join(json.dumps(row, **options) + "\n" for row in rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, grid in sheets.items():
        sheet = book.create_sheet(title)
        for row in grid:
            sheet.append(list(row))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


FORMATS = {
    "items.csv": delimited,
    "items.tsv": lambda rows: delimited(rows, delimiter="\t"),
    "items.json": lambda rows: json.dumps(rows, indent=1),
    "items.jsonl": lambda rows: json_lines(rows, ensure_ascii=False),
    "items.parquet": lambda rows: pd.DataFrame(rows).to_parquet(),
    "items.xlsx": lambda rows: workbook(items=grid(rows)),
    "items.csv.gz": lambda rows: gzip.compress(delimited(rows).encode()),
    "items.jsonl.gz": lambda rows: gzip.compress(json_lines(rows).encode()),
}
JSON_LAYOUTS = {
    f"{orient}.json": lambda rows, orient=orient: pd.DataFrame(rows).to_json(orient=orient)
    for orient in ("columns", "index", "split", "table")
} | {
    "wrapped.json": lambda rows: json.dumps({"version": 2, "examples": rows}),
    "lists.json": lambda rows: json.dumps({name: [row[name] for row in rows] for name in rows[0]}),
}


def save(folder, name, rows):
    return put(folder / name, (FORMATS | JSON_LAYOUTS)[name](rows))
