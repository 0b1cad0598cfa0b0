"""Runs in a new computer. The commands are start, list, prepare APP, check and selftest."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import calc
import gitea
import jupyter
import nodered
import wiki
from common import DATA, DOCUMENTS, Unmet

APPS = {app.__name__: app for app in (gitea, jupyter, nodered, wiki, calc)}


def start():
    DATA.mkdir()
    DOCUMENTS.mkdir(exist_ok=True)
    with ThreadPoolExecutor(len(APPS)) as pool:
        list(pool.map(lambda app: app.start(), APPS.values()))


def list_tasks():
    print(json.dumps([{"name": task.name, "app": name, "wording": task.wording}
                      for name, app in APPS.items() for task in app.TASKS]))


def prepare(name):
    if hasattr(APPS[name], "prepare"):
        APPS[name].prepare()


def unmet(task):
    try:
        task.check()
    except Unmet as reason:
        return str(reason)
    return ""


def check():
    results = {}
    for app in APPS.values():
        for task in app.TASKS:
            try:
                results[task.name] = unmet(task)
            except Exception as error:  # one check must not cost the others' results
                results[task.name] = f"THE CHECK BROKE: {error!r}"
    print(json.dumps(results))


def selftest():
    """Solves the tasks one by one. At each step, the solved ones of that application pass and no other does."""
    for app in APPS.values():
        for count, task in enumerate(app.TASKS, 1):
            before = unmet(task)
            if not before:
                sys.exit(f"{task.name} passes before it is done")
            task.solve()
            for solved in app.TASKS[:count]:
                if reason := unmet(solved):
                    sys.exit(f"{solved.name} fails once {task.name} is done: {reason}")
            print(f"ok {task.name}, which first failed with: {before:.100}")


if __name__ == "__main__":
    commands = {"start": start, "list": list_tasks, "prepare": prepare, "check": check, "selftest": selftest}
    commands[sys.argv[1]](*sys.argv[2:])
