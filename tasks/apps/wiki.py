"""DokuWiki: plain forms and long pages, from PHP."""

import itertools
import json
import os
import re
import time
from pathlib import Path

from common import PASSWORD, expect, one, run, saved, serve, write

CODE = Path("/usr/share/dokuwiki")
CONFIG = Path("/etc/dokuwiki")
STORE = Path("/var/lib/dokuwiki/data")
USERS = CONFIG / "users.auth.php"
RULES = CONFIG / "acl.auth.php"
LOGIN = f"Our wiki is at http://wiki.localhost:8080 (user admin, password {PASSWORD})."
PEOPLE = list(itertools.product(("Ada", "Boris", "Clara", "Dmitri", "Edith", "Farid", "Greta", "Hugo", "Ines"),
                                ("Berg", "Costa", "Dahl", "Evans", "Fontaine", "Haas", "Ito", "Jovic", "Klein", "Lund")))
TEAMS = ("sales", "finance", "support", "sales,contractors", "finance,managers", "support,contractors", "design")


def php(code, *arguments):
    return run("php", "-r", code, "--", *arguments)


def hashed(password):
    return php("echo password_hash($argv[1], PASSWORD_BCRYPT);", password)


def append(path, line):
    write(path, path.read_text() + line + "\n")


def page_file(page):
    return STORE / "pages" / (page.replace(":", "/") + ".txt")


def save_page(page, text, summary, days_ago=0):
    """A revision is named by its time, so each revision of a page needs another age."""
    php(f"""define('DOKU_INC', '{CODE}/'); define('NOSESSION', 1); require DOKU_INC . 'inc/init.php';
        $_SERVER['REMOTE_USER'] = 'admin'; saveWikiText($argv[1], $argv[2], $argv[3]);""", page, text, summary)
    if not days_ago:
        return
    now, then = int(page_file(page).stat().st_mtime), int(time.time()) - days_ago * 86400
    stem = page.replace(":", "/")
    os.utime(page_file(page), (then, then))
    (STORE / f"attic/{stem}.{now}.txt.gz").rename(STORE / f"attic/{stem}.{then}.txt.gz")
    log = STORE / f"meta/{stem}.changes"
    write(log, log.read_text().replace(str(now), str(then)))


def seeded_users():
    users = [{"login": "admin", "name": "Administrator", "mail": "admin@acme.example", "groups": "admin,user"}]
    for (first, last), team in zip(PEOPLE, itertools.cycle(TEAMS)):
        login = f"{first}.{last}".lower()
        domain = "acme.example.net" if login == Users.stray else "acme.example"
        users.append({"login": login, "name": f"{first} {last}", "mail": f"{login}@{domain}", "groups": "user," + team})
    return users


def write_users(users, password_hash):
    write(USERS, "".join(f"{u['login']}:{password_hash}:{u['name']}:{u['mail']}:{u['groups']}\n" for u in users))


def start():
    run("sudo", "chown", "-R", "computer", str(CONFIG), str(STORE.parent))
    write(CONFIG / "local.php", "<?php\n$conf['title'] = 'DokuWiki';\n$conf['useacl'] = 1;\n$conf['superuser'] = '@admin';\n")
    write(RULES, "*\t@ALL\t1\n*\t@user\t8\n")
    write_users(seeded_users(), hashed(PASSWORD))
    save_page("start", Pages.start, "created", 40)
    save_page("finance:budget", "====== Budget ======\n\nTo be agreed.\n", "created", 30)
    for days_ago, (summary, text) in zip((20, 15, 10, 5), Pages.revisions):
        save_page("handbook:travel", text, summary, days_ago)
    serve("wiki", "http://127.0.0.1:8080/doku.php", ["php", "-S", "127.0.0.1:8080", "-t", str(CODE)], PHP_CLI_SERVER_WORKERS="4")


class Users:
    name = "wiki-users"
    stray = "greta.jovic"
    new = {"login": "nora.wells", "name": "Nora Wells", "mail": "nora.wells@acme.example"}
    wording = (f"{LOGIN} One user's email address is mistyped: it does not end in @acme.example as all the others do. Find "
               "it and correct it. Then add that person's new colleague, in the same groups: username nora.wells, name "
               "Nora Wells, email nora.wells@acme.example, password first-day-2031.")

    def wanted(self):
        users = [user | {"mail": user["login"] + "@acme.example"} for user in seeded_users()]
        return [*users, one("users", users, login=self.stray) | self.new]

    def check(self):
        lines = [line for line in USERS.read_text().splitlines() if line and not line.startswith("#")]
        users = [dict(zip(("login", "hash", "name", "mail", "groups"), line.split(":"))) for line in lines]

        def facts(some):
            return {(user["login"], user["name"], user["mail"], frozenset(user["groups"].split(","))) for user in some}

        expect("users missing, extra or wrong", sorted({fact[0] for fact in facts(users) ^ facts(self.wanted())}), [])
        stored = one("users", users, login="nora.wells")["hash"]
        expect("the password works", php("echo (int) password_verify($argv[1], $argv[2]);", "first-day-2031", stored), "1")

    def solve(self):
        *old, new = self.wanted()
        write_users(old, hashed(PASSWORD))
        append(USERS, ":".join((new["login"], hashed("first-day-2031"), new["name"], new["mail"], new["groups"])))


class Settings:
    name = "wiki-settings"
    settings = {"title": "Acme Handbook", "disableactions": "register", "useheading": "1", "recent": "50"}
    wording = (f'{LOGIN} Change the wiki\'s title to "Acme Handbook", disable the Register action, always use the first heading '
               "for page names, and show 50 entries per page in the recent changes. Also set the access rules of the finance "
               "namespace so that the group finance may edit and the group contractors has no access.")

    def check(self):
        stored = json.loads(php("include $argv[1]; echo json_encode($conf);", str(CONFIG / "local.php")))
        expect("settings", {key: str(stored.get(key)) for key in self.settings}, self.settings)
        rules = sorted(line.split() for line in RULES.read_text().splitlines() if line and not line.startswith("#"))
        expect("access rules", [" ".join(rule) for rule in rules],
               ["* @ALL 1", "* @user 8", "finance:* @contractors 0", "finance:* @finance 2"])

    def solve(self):
        for key, value in self.settings.items():
            append(CONFIG / "local.php", f"$conf['{key}'] = '{value}';")
        append(RULES, "finance:*\t@finance\t2\nfinance:*\t@contractors\t0")


class Pages:
    name = "wiki-pages"
    start = "====== Welcome ======\n\n  * [[handbook:travel]]\n  * [[finance:budget]]\n"
    revisions = [(summary, f"====== Travel ======\n\n{text}\n") for summary, text in (
        ("created", "Book trains yourself."),
        ("hotels", "Book trains yourself. Hotels may cost 120 a night."),
        ("new limit", "Book trains yourself. Hotels may cost 140 a night. Keep the receipts."),
        ("shorter", "Ask your manager."),
    )]
    wording = (f"{LOGIN} The last edit of the page handbook:travel was a mistake: restore the revision before it. Then make a "
               'page handbook:hotels with the heading "Hotels" and the sentence "The limit is N a night.", where N is the '
               "limit on the restored page. Add a link to it to the list on the start page.")

    def check(self):
        expect("handbook:travel", saved(page_file("handbook:travel")).read_text().strip(), self.revisions[-2][1].strip())
        hotels = " ".join(saved(page_file("handbook:hotels")).read_text().split())
        expect("handbook:hotels", re.sub(r" ?={2,} ?", "==", hotels), "==Hotels==The limit is 140 a night.")
        links = re.findall(r"^ {2,}\* *\[\[:?([\w:]+)", saved(page_file("start")).read_text(), re.MULTILINE)
        expect("the start page's list", sorted(links), ["finance:budget", "handbook:hotels", "handbook:travel"])

    def solve(self):
        save_page("handbook:travel", self.revisions[-2][1], "restored")
        save_page("handbook:hotels", "====== Hotels ======\n\nThe limit is 140 a night.\n", "created")
        save_page("start", self.start + "  * [[handbook:hotels]]\n", "hotels")


TASKS = [Users(), Settings(), Pages()]
