import assert from "node:assert/strict";
import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { newHome, program } from "./helpers.js";

const clients = {
  "claude-code": {
    file: ".claude.json",
    text: '{\n  "mcpServers": {\n    "other": {\n      "command": "${HOME}/other"\n    }\n  }\n}',
    kept: ['"command": "${HOME}/other"'], // it writes the file anew at each start
    list: "claude mcp list",
    listed: /^computer: .*--screen-size=900x700 .*Connected$/m,
    foreign: '{"mcpServers": {"computer": {"command": "other"}}}',
  },
  codex: {
    file: ".codex/config.toml",
    text: '\uFEFF# mine\r\n[mcp_servers.other]\r\ncommand   = "other" # why\r\nargs = [\r\n\t"a",\r\n]\r\n',
    list: "codex mcp list",
    listed: /^computer .*--screen-size=900x700 .*enabled/m,
    foreign: '[mcp_servers.computer]\nurl = "http://localhost:1"\n',
  },
  gemini: {
    file: ".gemini/settings.json",
    text: '{\r\n\t// mine\r\n\t"security": {"folderTrust": {"enabled": false}},\r\n\t"privacy": {"usageStatisticsEnabled": false},\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "$HOME/other"}\r\n\t}\r\n}\r\n',
    kept: ['{\r\n\t// mine\r\n\t"security": {"folderTrust": {"enabled": false}},\r\n\t"privacy": {"usageStatisticsEnabled": false},\r\n', '\t\t"other": {"command": "$HOME/other"},\r\n'],
    list: "gemini mcp list",
    listed: /computer: .*--screen-size=900x700 .*Connected/,
    foreign: '{"mcpServers": {"computer": {"command": "other"}}}',
  },
  opencode: {
    file: ".config/opencode/opencode.jsonc",
    text: '{\n    "mcp": {\n        "other": {"type": "local", "command": ["other"], "enabled": false}, // mine\n    },\n}\n',
    kept: ['{\n    "mcp": {\n        "other": {"type": "local", "command": ["other"], "enabled": false}, // mine\n'],
    list: "opencode mcp list --pure",
    listed: /computer .*connected\n.*--screen-size=900x700/,
    foreign: '{"mcp": {"computer": {"type": "remote", "url": "http://localhost:1"}}}',
  },
};

for (const [name, client] of Object.entries(clients)) {
  test(`${name} lists the server that setup adds and changes, and its file keeps the rest`, (t) => {
    const home = newHome(t);
    const setup = (size) => home.run(program, "setup", "--client", name, "--screen-size", size);
    const path = join(home.dir, client.file);
    home.write("linked", client.text);
    chmodSync(join(home.dir, "linked"), 0o640);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(join(home.dir, "linked"), path);

    assert.match(setup("800x600"), /Added the server/);
    const added = home.read("linked");
    assert.match(setup("800x600"), /has the server already/);
    assert.equal(home.read("linked"), added);
    assert.match(setup("900x700"), /was: .*800x600/);
    for (const part of client.kept ?? [client.text]) assert.ok(home.read("linked").includes(part), home.read("linked"));
    assert.deepEqual([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777], [true, 0o640]);
    assert.match(home.shell(client.list), client.listed);
  });

  test(`${name} keeps another's server and a broken file, and gets a missing one`, (t) => {
    const home = newHome(t);
    assert.match(home.run(program, "setup", "--client", name), /Added the server/);
    assert.ok(home.read(client.file).includes(program));
    for (const [text, message] of [[client.foreign, /rename or remove/], ["{ [ broken", /not added to .*(line 1|:1:)/s]]) {
      home.write(client.file, text);
      assert.throws(() => home.run(program, "setup", "--client", name), message);
      assert.equal(home.read(client.file), text);
    }
  });
}

test("Codex takes the setting that setup names but does not write, and keeps it through a change", (t) => {
  const home = newHome(t);
  const file = clients.codex.file;
  const [setting] = home.run(program, "setup", "--client", "codex").match(/default_tools_approval_mode = "\w+"/);
  assert.doesNotMatch(home.read(file), /approval/);
  home.write(file, `${home.read(file)}${setting}\n`);
  home.run(program, "setup", "--client", "codex", "--screen-size", "900x700");
  assert.ok(home.read(file).includes(setting));
  assert.match(home.shell("codex mcp get computer"), /900x700[^]*default_tools_approval_mode: approve/);

  const inline = '[mcp_servers]\ncomputer = { command = "computer-mcp" }\n';
  home.write(file, inline);
  assert.throws(() => home.run(program, "setup", "--client", "codex"), /cannot change; give it command = /);
  assert.equal(home.read(file), inline);
});
