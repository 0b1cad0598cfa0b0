"""JupyterLab: one page with menus, a file list and notebooks."""

import json
import re
import shutil

from common import DATA, PASSWORD, expect, request, run, saved, serve, write

HOME = DATA / "jupyter"
FILES = HOME / "files"
JUPYTER = "/opt/apps/conda/bin/jupyter"
ENVIRONMENT = {"JUPYTER_CONFIG_DIR": str(HOME / "config"), "PATH": "/opt/apps/conda/bin:/usr/bin"}
LOGIN = f"My JupyterLab is at http://jupyter.localhost:8888 (the token is {PASSWORD})."
AMOUNTS = [100 + row * 137 % 911 for row in range(400)]
REPORTS = [f"report-{year}-q{quarter}.txt" for year in (2023, 2024, 2025) for quarter in (1, 2, 3, 4)]


def api(method, path):
    return request(method, f"http://127.0.0.1:8888/api/{path}?token={PASSWORD}")


def write_notebook(path, *cells):
    """Each cell is its kind and its source."""
    code = {"outputs": [], "execution_count": None}
    write(path, json.dumps({
        "nbformat": 4, "nbformat_minor": 4,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}},
        "cells": [{"cell_type": kind, "source": source, "metadata": {}, **(code if kind == "code" else {})} for kind, source in cells],
    }))


def execute(path):
    run(JUPYTER, "execute", "--inplace", str(path), env=ENVIRONMENT)


def cells(path, kind):
    """Returns the source, output and execution count of each cell of a kind that is not empty."""
    found = []
    for cell in json.loads(saved(path).read_text())["cells"]:
        texts = [output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", [])]
        source = "".join(cell["source"]).strip()
        if cell["cell_type"] == kind and source:
            found.append((source, "".join("".join(text) for text in texts).strip(), cell.get("execution_count")))
    return found


def start():
    write(FILES / "analysis/sales.csv", "order,amount\n" + "".join(f"{n},{amount}\n" for n, amount in enumerate(AMOUNTS, 1)))
    for name in [*REPORTS, "notes.txt", "scratch.txt"]:
        write(FILES / "inbox" / name, f"This was {name}.\n")
    write_notebook(Rerun.path, *Rerun.original)
    write(HOME / "config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
          json.dumps({"fetchNews": "false", "checkForUpdates": False}))
    serve("jupyter", "http://127.0.0.1:8888/api",
          [JUPYTER, "lab", "--no-browser", "--ip=127.0.0.1", f"--IdentityProvider.token={PASSWORD}",
           f"--ServerApp.root_dir={FILES}", "--ServerApp.local_hostnames=jupyter.localhost",
           "--ServerApp.terminals_enabled=False", "--FileContentsManager.delete_to_trash=False"], **ENVIRONMENT)


def prepare():
    for session in api("GET", "sessions"):
        api("DELETE", "sessions/" + session["id"])
    for workspace in (HOME / "config/lab/workspaces").glob("*"):
        workspace.unlink()


class Notebook:
    name = "jupyter-notebook"
    path = FILES / "analysis/sales-summary.ipynb"
    wording = (f"{LOGIN} In the analysis folder, make a Python notebook called sales-summary.ipynb. Start it with a "
               'Markdown heading "Sales summary". Then add one cell that prints the sum of the amount column of sales.csv, '
               "which is in that folder, and another that prints the largest amount. There is no pandas. Run them and save it.")

    def check(self):
        expect("headings", [re.sub(r"^#+ ", "# ", source) for source, _, _ in cells(self.path, "markdown")], ["# Sales summary"])
        printed = [[float(number) for number in re.findall(r"\d+(?:\.\d+)?", output.replace(",", ""))]
                   for _, output, _ in cells(self.path, "code") if output]
        expect("numbers printed", printed, [[sum(AMOUNTS)], [max(AMOUNTS)]])

    def solve(self):
        write_notebook(self.path, ("markdown", "# Sales summary"),
                       ("code", "import csv\na = [int(r['amount']) for r in csv.DictReader(open('sales.csv'))]\nprint(sum(a))"),
                       ("code", "print(max(a))"))
        execute(self.path)


class Files:
    name = "jupyter-files"
    inbox = FILES / "inbox"
    places = {name: "archive/" + name if "2023" in name else name for name in REPORTS} | {"notes.txt": "minutes.md"}
    wording = (f'{LOGIN} Tidy the inbox folder: make a folder "archive" in it and move the reports from 2023 there, '
               "rename notes.txt to minutes.md, and delete scratch.txt.")

    def check(self):
        files = {str(path.relative_to(self.inbox)): path.read_text() for path in self.inbox.rglob("*")
                 if path.is_file() and ".ipynb_checkpoints" not in path.parts}
        wanted = {place: f"This was {name}.\n" for name, place in self.places.items()}
        expect("files missing, extra or changed", sorted({path for path, _ in files.items() ^ wanted.items()}), [])

    def solve(self):
        (self.inbox / "archive").mkdir()
        (self.inbox / "scratch.txt").unlink()
        for name, place in self.places.items():
            shutil.move(self.inbox / name, self.inbox / place)


class Rerun:
    name = "jupyter-rerun"
    path = FILES / "models/savings.ipynb"
    debugging = ("code", "# debugging\nraise SystemExit(balance)")
    original = [
        ("markdown", "# Savings forecast"),
        ("code", "deposit = 2400\nrate = 0.03\nyears = 10"),
        ("code", "balance = 0\nfor year in range(years):\n    balance = (balance + deposit) * (1 + rate)"),
        debugging,
        ("markdown", "## Result"),
        ("code", "print(round(balance))"),
    ]
    wording = (f"{LOGIN} In models/savings.ipynb, change the rate to 0.045 and the years to 25, and delete the cell that "
               'I left in for debugging. Restart the kernel and run everything. Then add a Markdown cell at the end that says '
               '"Final balance: N", with the number that the notebook printed as N, and save it.')

    def check(self):
        code = cells(self.path, "code")
        expect("execution counts", [count for _, _, count in code], [1, 2, 3])
        expect("output", code[-1][1], "111770")
        expect("last Markdown cell", [source for source, _, _ in cells(self.path, "markdown")][-1:], ["Final balance: 111770"])

    def solve(self):
        kept = [(kind, source.replace("0.03", "0.045").replace("= 10", "= 25"))
                for kind, source in self.original if (kind, source) != self.debugging]
        write_notebook(self.path, *kept, ("markdown", "Final balance: 111770"))
        execute(self.path)


TASKS = [Notebook(), Files(), Rerun()]
