"""Node-RED: a drawing of nodes and wires, with trays that edit them."""

import json

from common import DATA, DOCUMENTS, expect, one, request, retry, serve, write

HOME = DATA / "node-red"
API = "http://127.0.0.1:1880"
LOGIN = "Our Node-RED is at http://nodered.localhost:1880."
SETTINGS = {"uiHost": "127.0.0.1", "flowFile": "flows.json", "credentialSecret": False,
            "telemetry": {"enabled": False, "updateNotification": False},
            "editorTheme": {"tours": False, "palette": {"catalogues": []}}}


def tab(key, label):
    return {"id": key, "type": "tab", "label": label, "disabled": False}


def node(key, kind, on, column, row, wires, **fields):
    """Each of the wires is an output, with the one node that it leads to."""
    return {"id": key, "type": kind, "z": on, "x": 130 + 200 * column, "y": 80 + 70 * row, "name": "",
            "wires": [[target] if target else [] for target in wires], **fields}


def inject(key, on, target, name, repeat):
    return node(key, "inject", on, 0, 0, [target], name=name, repeat=repeat, crontab="", once=False, onceDelay=0.1,
                props=[{"p": "payload"}], payload="64", payloadType="num", topic="")


def debug(key, on, column, row, name):
    return node(key, "debug", on, column, row, [], name=name, active=True, tosidebar=True, complete="payload", targetType="msg")


def endpoint(on, path, text):
    return [node(on + "-in", "http in", on, 0, 0, [on + "-text"], url=path, method="get"),
            node(on + "-text", "template", on, 1, 0, [on + "-out"], field="payload", fieldType="msg",
                 format="handlebars", syntax="mustache", output="str", template=text),
            node(on + "-out", "http response", on, 2, 0, [], statusCode="", headers={})]


FLOWS = [
    tab("lights", "Lights"), inject("dusk", "lights", "lamp", "Dusk", ""), debug("lamp", "lights", 1, 0, "Porch lamp"),
    tab("boiler", "Boiler"), inject("sensor", "boiler", "limit", "Read sensor", "60"),
    node("limit", "switch", "boiler", 1, 0, ["alarm", "fine"], name="Too hot?", property="payload", propertyType="msg",
         rules=[{"t": "gt", "v": "70", "vt": "num"}, {"t": "else"}], checkall="true", outputs=2),
    debug("alarm", "boiler", 2, 0, "Alarm"), debug("fine", "boiler", 2, 1, "Fine"),
    tab("old", "Old status"), *endpoint("old", "/status-old", "up"),
]


def flows():
    return request("GET", API + "/flows")


def nodes_on(label):
    deployed = flows()
    key = one("flows", deployed, type="tab", label=label)["id"]
    return [item for item in deployed if item.get("z") == key]


def deploy(added=(), changes=None):
    request("POST", API + "/flows", [item | (changes or {}).get(item["id"], {}) for item in [*flows(), *added]])


def start():
    write(HOME / "settings.js", "module.exports = " + json.dumps(SETTINGS))
    write(HOME / "flows.json", json.dumps(FLOWS))
    write(Import.path, json.dumps(Import.exported))
    serve("node-red", API + "/flows", ["/opt/apps/node-red/node_modules/.bin/node-red", "--userDir", str(HOME)])


class Build:
    name = "nodered-build"
    wording = (f'{LOGIN} Add a flow called "Greeting" that answers GET /hello with the text "Hello from the plant", '
               "using an http in, a template and an http response node. Deploy it.")

    def check(self):
        expect("nodes", sorted(item["type"] for item in nodes_on("Greeting")), ["http in", "http response", "template"])
        expect_answer("Greeting", "/hello", "Hello from the plant")

    def solve(self):
        deploy([tab("greeting", "Greeting"), *endpoint("greeting", "/hello", "Hello from the plant")])
        retry(self.check)


class Edit:
    name = "nodered-edit"
    wording = (f'{LOGIN} In the Boiler flow, have "Read sensor" repeat every 5 minutes, make "Too hot?" trigger at 85 or '
               'more (>=), and rename the "Alarm" node to "Overheat" and have it output the complete message object. Deploy that.')

    def check(self):
        nodes = nodes_on("Boiler")
        expect("seconds between readings", str(one("nodes", nodes, id="sensor")["repeat"]), "300")
        switch = one("nodes", nodes, id="limit")
        expect("rules", [(rule["t"], rule.get("v")) for rule in switch["rules"]], [("gte", "85"), ("else", None)])
        expect("wires", switch["wires"], [["alarm"], ["fine"]])
        alarm = one("nodes", nodes, id="alarm")
        expect("the alarm's name and output", (alarm["name"], alarm["complete"]), ("Overheat", "true"))

    def solve(self):
        deploy(changes={"sensor": {"repeat": "300"}, "alarm": {"name": "Overheat", "complete": "true"},
                        "limit": {"rules": [{"t": "gte", "v": "85", "vt": "num"}, {"t": "else"}]}})


class Import:
    name = "nodered-import"
    path = DOCUMENTS / "status-flow.json"
    exported = [item | {"wires": [[]]} if item["type"] == "template" else item
                for item in (tab("status", "Status"), *endpoint("status", "/status", "All systems go"))]
    wording = (f"{LOGIN} Import the flow in {path}. Its template node is not connected to the response node, so wire "
               'those up. Disable the "Old status" flow, without deleting it, and deploy.')

    def check(self):
        expect_answer("Status", "/status", "All systems go")
        expect("Old status is disabled", one("flows", flows(), id="old").get("disabled"), True)

    def solve(self):
        deploy(self.exported, {"status-text": {"wires": [["status-out"]]}, "old": {"disabled": True}})
        retry(self.check)


def expect_answer(label, path, text):
    # A request to a flow with a wire missing would never be answered.
    nodes = nodes_on(label)
    chain = [one("nodes", nodes, type=kind) for kind in ("http in", "template", "http response")]
    for source, target in zip(chain, chain[1:]):
        expect(f"wires from {source['type']}", source["wires"], [[target["id"]]])
    expect(f"GET {path}", request("GET", API + path).strip(), text)


TASKS = [Build(), Edit(), Import()]
