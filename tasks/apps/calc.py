"""LibreOffice Calc: a native application with menus, dialogs and a grid."""

import csv
import shutil
from pathlib import Path

import sheets
from common import DATA, DOCUMENTS, expect, saved, write

PROFILE = Path.home() / ".config/libreoffice"
USED_PROFILE = DATA / "calc/profile"
SETTINGS = (("Office.Common/Misc", "ShowTipOfTheDay", "false"), ("Office.Common/Misc", "FirstRun", "false"),
            ("Setup/Product", "ooSetupLastVersion", "999.0"), ("Setup/Product", "WhatsNew", "false"),
            ("Office.UI.Infobar/Enabled", "GetInvolved", "false"), ("Office.UI.Infobar/Enabled", "Donate", "false"))


def start():
    items = "".join(f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
                    for path, name, value in SETTINGS)
    write(USED_PROFILE / "user/registrymodifications.xcu", f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>')
    write(Import.source, "".join(";".join(map(str, row)) + "\n" for row in [Import.header, *Import.rows]))
    sheets.save(Budget.path, {"Sheet1": [Budget.header, *Budget.rows]})
    sheets.save(Export.source, {"Contacts": [Export.header, *Export.rows]})


def prepare():
    """The end of a session kills Calc, which would then offer to recover its documents."""
    shutil.rmtree(PROFILE, ignore_errors=True)
    shutil.copytree(USED_PROFILE, PROFILE / "4")
    # The conversions that wore the profile in left the size of a window that had no screen.
    settings = PROFILE / "4/user/registrymodifications.xcu"
    write(settings, "\n".join(line for line in settings.read_text().splitlines() if "WindowAttributes" not in line))
    for lock in DOCUMENTS.glob(".~lock.*"):
        lock.unlink()


def values(rows):
    return [[cell.value for cell in row] for row in rows]


def expect_rows(what, got, want):
    for number, (row, wanted) in enumerate(zip(got, want), 1):
        expect(f"{what}, row {number}", row, wanted)
    expect(f"{what}, count of rows", len(got), len(want))


class Import:
    name = "calc-import"
    source, result = DOCUMENTS / "orders.csv", DOCUMENTS / "orders.xlsx"
    header = ["Item", "Quantity", "Price"]
    rows = [[f"{part}, {size}", 3 + n * 7 % 23, 2 + n * 11 % 31] for n, (part, size) in enumerate(
        (part, size) for part in ("Bolt", "Hinge", "Bracket", "Washer", "Spring", "Clamp") for size in ("small", "medium", "large"))]
    ranked = sorted(rows, key=lambda row: -row[1] * row[2])
    wording = (f"Open {source} in LibreOffice Calc. Its fields are separated by semicolons. Add a column Total with a formula for "
               f"quantity times price, sort the orders by it from largest to smallest, and save it in Excel format as {result}.")

    def check(self):
        rows = next(iter(sheets.load(saved(self.result)).values()))
        expect_rows("orders", values(rows), [[*self.header, "Total"], *([*row, row[1] * row[2]] for row in self.ranked)])
        expect("the totals are formulas", all(row[3].formula for row in rows[1:]), True)

    def solve(self):
        rows = [[*row, f"=[.B{n}]*[.C{n}]"] for n, row in enumerate(self.ranked, 2)]
        sheets.save(self.result, {"orders": [[*self.header, "Total"], *rows]})


class Budget:
    name = "calc-budget"
    path = DOCUMENTS / "budget.ods"
    header = ["Month", "Rent", "Travel", "Supplies"]
    rows = [[month, 1500, 200 + n * 173 % 640, 80 + n * 59 % 210]
            for n, month in enumerate("January February March April May June July August September October November December".split())]
    wording = (f'In {path}, rename the sheet to Costs and make its header row bold. Under December, add a row "Total" that sums '
               'each column with a formula. Then add a second sheet, Summary, with "Year" in A1 and, in B1, a formula that '
               "adds up the three totals. Save the file.")

    def check(self):
        book = sheets.load(saved(self.path))
        expect("sheets", list(book), ["Costs", "Summary"])
        costs, summary = book.values()
        totals = [sum(row[column] for row in self.rows) for column in (1, 2, 3)]
        expect_rows("Costs", values(costs), [self.header, *self.rows, ["Total", *totals]])
        expect_rows("Summary", values(summary), [["Year", sum(totals)]])
        expect("the header is bold", all(cell.bold for cell in costs[0]), True)
        expect("a month is bold", any(cell.bold for row in costs[1:-1] for cell in row), False)
        expect("the totals are formulas", all(cell.formula for cell in [*costs[-1][1:], summary[0][1]]), True)

    def solve(self):
        totals = ["Total", *(f"=SUM([.{column}2:.{column}13])" for column in "BCD")]
        sheets.save(self.path, {"Costs": [self.header, *self.rows, totals], "Summary": [["Year", "=SUM([$Costs.B14:.D14])"]]},
                    bold=self.header)


class Export:
    name = "calc-export"
    source, result = DOCUMENTS / "contacts.ods", DOCUMENTS / "mailing.csv"
    header = ["Name", "Notes", "Country", "Status"]
    rows = [[f"{first} {last}", f"Called in week {n % 50 + 1}", ("Holland", "Norway", "Spain", "Italy")[n % 4], "former" if n % 7 == 3 else "active"]
            for n, (first, last) in enumerate((first, last) for first in ("Pia", "Anton", "Mila", "Otto", "Zoe", "Emil", "Runa", "Karl")
                                              for last in ("Vos", "Holland", "Moreno", "Aas", "Ricci", "Smit", "Bakke"))]
    wording = (f"From {source}, make a mailing list. Remove the Notes column and the contacts whose status is former, and change "
               f"the country Holland to Netherlands. Save it as {result}, with semicolons between the fields.")

    def wanted(self):
        return [[name, country.replace("Holland", "Netherlands"), status]
                for name, _, country, status in [self.header, *self.rows] if status != "former"]

    def check(self):
        lines = saved(self.result).read_text(encoding="utf-8-sig", errors="replace").splitlines()
        rows = [row for row in csv.reader(lines, delimiter=";") if any(row)]
        header, *contacts = self.wanted()
        expect_rows("sorted contacts", rows[:1] + sorted(rows[1:]), [header, *sorted(contacts)])

    def solve(self):
        sheets.save(self.result, {"Contacts": self.wanted()}, options=":Text - txt - csv (StarCalc):59,34,76")


TASKS = [Import(), Budget(), Export()]
