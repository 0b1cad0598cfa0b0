"""Writes and reads spreadsheets of any format, by having LibreOffice convert them from and to flat OpenDocument."""

import tempfile
from collections import namedtuple
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from common import DATA, run

SPACES = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "table", "text", "style")} | {
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0", "of": "urn:oasis:names:tc:opendocument:xmlns:of:1.2"}
WIDEST = 30

Cell = namedtuple("Cell", "value formula bold")


def convert(source, kind, folder):
    run("soffice", f"-env:UserInstallation=file://{DATA}/calc/profile", "--headless", "--convert-to", kind, "--outdir", str(folder), str(source))


def cell_xml(value, bold):
    if isinstance(value, int):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    if value.startswith("="):
        return f"<table:table-cell table:formula={quoteattr('of:' + value)}/>"
    style = ' table:style-name="bold"' if value in bold else ""
    return f'<table:table-cell office:value-type="string"{style}><text:p>{escape(value)}</text:p></table:table-cell>'


def save(path, book, bold=(), options=""):
    """The book has the rows of each sheet by its name. The texts in bold are made bold."""
    tables = ""
    for name, rows in book.items():
        body = "".join(f"<table:table-row>{''.join(cell_xml(value, bold) for value in row)}</table:table-row>" for row in rows)
        tables += f'<table:table table:name="{name}">{body}</table:table>'
    spaces = " ".join(f'xmlns:{name}="{address}"' for name, address in SPACES.items())
    with tempfile.TemporaryDirectory() as folder:
        flat = Path(folder, path.stem + ".fods")
        flat.write_text(f"""<?xml version="1.0" encoding="UTF-8"?>
            <office:document {spaces} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
            <office:automatic-styles><style:style style:name="bold" style:family="table-cell">
            <style:text-properties fo:font-weight="bold"/></style:style></office:automatic-styles>
            <office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document>""")
        convert(flat, path.suffix[1:] + options, path.parent)


def attribute(element, name):
    space, key = name.split(":")
    return element.get(f"{{{SPACES[space]}}}{key}")


def repeated(parent, path):
    """Returns a table's columns, or a row's cells, one for each place."""
    return [element for element in parent.iterfind(path, SPACES)
            for _ in range(min(WIDEST, int(attribute(element, "table:number-columns-repeated") or 1)))]


def read_rows(table, bold_styles):
    columns = repeated(table, ".//table:table-column")
    for row in table.iterfind(".//table:table-row", SPACES):
        cells = []
        for cell, column in zip(repeated(row, "table:table-cell"), columns):
            number = attribute(cell, "office:value")
            style = attribute(cell, "table:style-name") or attribute(column, "table:default-cell-style-name")
            value = float(number) if number else "".join(cell.itertext()).strip()
            cells.append(Cell(value, attribute(cell, "table:formula"), style in bold_styles))
        while cells and cells[-1].value == "":
            cells.pop()
        if cells:
            yield cells


def load(path):
    """Returns the rows of each sheet by its name, without empty rows, or the empty cells at a row's end."""
    with tempfile.TemporaryDirectory() as folder:
        convert(path, "fods", folder)
        document = ElementTree.parse(Path(folder, path.stem + ".fods"))
    bold_styles = {attribute(style, "style:name") for style in document.iterfind(".//style:style", SPACES)
                   if style.find("style:text-properties[@fo:font-weight='bold']", SPACES) is not None}
    return {attribute(table, "table:name"): list(read_rows(table, bold_styles))
            for table in document.iterfind(".//office:spreadsheet/table:table", SPACES)}
