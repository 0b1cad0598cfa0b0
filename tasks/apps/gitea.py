"""Gitea: pages from the server, with dialogs, drop-downs and a code editor."""

import base64

from common import DATA, PASSWORD, expect, one, request, retry, run, serve, write

HOME = DATA / "gitea"
COMMAND = ["/opt/apps/conda/bin/gitea", "--work-path", str(HOME), "--config", str(HOME / "app.ini")]
LOGIN = f"Our Gitea is at http://gitea.localhost:3000 (user maria, password {PASSWORD})."
SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = http://gitea.localhost:3000/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""
CONFIG = """\
[server]
port = 8080
timeout = 30

[database]
host = db.internal
timeout = 30
pool_size = 10

[log]
level = info
"""


def api(method, path, body=None):
    login = base64.b64encode(f"maria:{PASSWORD}".encode()).decode()
    return request(method, "http://127.0.0.1:3000/api/v1" + path, body, {"Authorization": "Basic " + login})


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def start():
    write(HOME / "app.ini", SETTINGS)
    run(*COMMAND, "migrate")
    run(*COMMAND, "admin", "user", "create", "--admin", "--username", "maria", "--password", PASSWORD,
        "--email", "maria@acme.example", "--must-change-password=false")
    serve("gitea", "http://127.0.0.1:3000/api/healthz", [*COMMAND, "web"])
    api("POST", "/orgs", {"username": "acme"})
    for repository in ("website", "billing", "helpdesk"):
        api("POST", "/orgs/acme/repos", {"name": repository, "auto_init": True, "default_branch": "main"})
    for user in ("bruno", "britta", "chen"):
        api("POST", "/admin/users", {"username": user, "email": f"{user}@acme.example", "password": PASSWORD})
        api("PUT", f"/repos/acme/website/collaborators/{user}", {"permission": "write"})
    for label in ("bug", "design", "question"):
        api("POST", "/repos/acme/website/labels", {"name": label, "color": "#5577aa"})
    api("POST", "/repos/acme/website/milestones", {"title": "Winter release"})
    api("POST", "/repos/acme/website/issues", {"title": "Footer links are out of date"})
    api("POST", "/repos/acme/billing/contents/config/service.ini", {"content": encoded(CONFIG)})


class Issue:
    name = "gitea-issue"
    repository = "/repos/acme/website"
    title = "Checkout button does nothing"
    body = "It has been broken since the last deploy."
    wording = (f'{LOGIN} In acme/website, make a label "regression" with the colour #d73a4a, and a milestone '
               f'"Spring release" due on 15 April 2031. Then file an issue "{title}" with the description "{body}" '
               'Give it the labels regression and bug and the new milestone, and assign it to britta.')

    def check(self):
        issue = one("issues", api("GET", self.repository + "/issues"), title=self.title)
        expect("description", issue["body"].strip(), self.body)
        expect("labels", sorted(label["name"] for label in issue["labels"]), ["bug", "regression"])
        expect("colour", one("labels", issue["labels"], name="regression")["color"], "d73a4a")
        milestone = issue["milestone"] or {}
        expect("milestone", (milestone.get("title"), (milestone.get("due_on") or "")[:10]), ("Spring release", "2031-04-15"))
        expect("assignees", [user["login"] for user in issue["assignees"] or []], ["britta"])

    def solve(self):
        bug = one("labels", api("GET", self.repository + "/labels"), name="bug")
        label = api("POST", self.repository + "/labels", {"name": "regression", "color": "#d73a4a"})
        milestone = api("POST", self.repository + "/milestones", {"title": "Spring release", "due_on": "2031-04-15T12:00:00Z"})
        api("POST", self.repository + "/issues", {"title": self.title, "body": self.body, "assignees": ["britta"],
                                                  "labels": [bug["id"], label["id"]], "milestone": milestone["id"]})


class Merge:
    name = "gitea-merge"
    repository = "/repos/acme/billing"
    title = "Raise the database timeout"
    edited = CONFIG.replace("timeout = 30\npool", "timeout = 90\npool")
    wording = (f"{LOGIN} In acme/billing, change the database's timeout in config/service.ini from 30 to 90, on a new "
               f'branch called db-timeout. Open a pull request "{title}" for it, squash-merge that, and delete the branch.')

    def check(self):
        pull = one("pull requests", api("GET", self.repository + "/pulls?state=all"), title=self.title, merged=True)
        expect("the pull request's branch", pull["head"]["label"], "db-timeout")
        text = api("GET", self.repository + "/raw/config/service.ini")
        expect("service.ini", text.strip().splitlines(), self.edited.strip().splitlines())
        commit = api("GET", f"{self.repository}/git/commits/{pull['merge_commit_sha']}")
        squashed = len(commit["parents"]) == 1 and commit["sha"] != pull["head"]["sha"]
        expect("squashed", squashed, True)
        expect("branches", [branch["name"] for branch in api("GET", self.repository + "/branches")], ["main"])

    def solve(self):
        path = self.repository + "/contents/config/service.ini"
        api("PUT", path, {"sha": api("GET", path)["sha"], "content": encoded(self.edited), "new_branch": "db-timeout"})
        pull = api("POST", self.repository + "/pulls", {"title": self.title, "head": "db-timeout", "base": "main"})
        retry(lambda: api("POST", f"{self.repository}/pulls/{pull['number']}/merge",
                          {"do": "squash", "delete_branch_after_merge": True}))


class Labels:
    name = "gitea-labels"
    path = "/repos/acme/helpdesk/labels"
    offices = {
        "Amsterdam": "Femke", "Athens": "Nikos", "Berlin": "Jonas", "Bern": "Livia", "Bratislava": "Zuzana",
        "Brussels": "Maxime", "Bucharest": "Ioana", "Budapest": "Bence", "Copenhagen": "Freja", "Dublin": "Aoife",
        "Helsinki": "Aino", "Lisbon": "Tiago", "Ljubljana": "Nejc", "London": "Harriet", "Luxembourg": "Luc",
        "Madrid": "Carmen", "Nicosia": "Eleni", "Oslo": "Sindre", "Paris": "Camille", "Prague": "Ondrej",
        "Reykjavik": "Katla", "Riga": "Liene", "Rome": "Matteo", "Sofia": "Boyan", "Stockholm": "Elsa",
        "Tallinn": "Kaur", "Valletta": "Ganni", "Vienna": "Theresa", "Vilnius": "Rokas", "Warsaw": "Kasia",
    }
    colours = ("#e11d21", "#eb6420", "#fbca04", "#009800", "#006b75", "#207de5", "#5319e7")
    records = [(city.lower(), f"Ask {person} in {city}", colour)
               for (city, person), colour in zip(offices.items(), colours * 5)]
    wording = (f"{LOGIN} Add these 30 labels to acme/helpdesk (name, description, colour):\n"
               + "\n".join(", ".join(record) for record in records))

    def check(self):
        labels = [(label["name"], label["description"], "#" + label["color"]) for label in api("GET", self.path + "?limit=50")]
        expect("labels missing or wrong", [record[0] for record in self.records if record not in labels], [])
        expect("count of labels", len(labels), len(self.records))

    def solve(self):
        for name, description, colour in self.records:
            api("POST", self.path, {"name": name, "description": description, "color": colour})


TASKS = [Issue(), Merge(), Labels()]
