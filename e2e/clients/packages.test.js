import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { names, newHome, ours, snapshot, textOf } from "./helpers.js";

const packages = process.env.PACKAGES_DIR;
const made = (ending) => join(packages, readdirSync(packages).find((name) => name.endsWith(ending)));
const json = (path) => JSON.parse(readFileSync(path, "utf8"));

function assertPublished(url, sum, ending) {
  assert.equal(url, made(ending).replace(packages, process.env.RELEASE_URL));
  assert.equal(sum, createHash("sha256").update(readFileSync(made(ending))).digest("hex"));
}

test("the unpacked bundle takes a screenshot when it is started as its manifest says", async (t) => {
  const home = newHome(t);
  const folder = join(home.dir, "Claude Extensions");
  home.run("mcpb", "unpack", made(".mcpb"), folder);
  assert.match(home.run("mcpb", "validate", join(folder, "manifest.json")), /validation passes/);
  for (const name of readdirSync(folder, { recursive: true })) {
    if (/(start|computer-mcp)$/.test(name)) chmodSync(join(folder, name), 0o644);
  }
  const { command, args } = await getMcpConfigForManifest({
    manifest: json(join(folder, "manifest.json")),
    extensionPath: folder,
    systemDirs: {},
    userConfig: { screen_size: "900x700" },
    pathSeparator: "/",
  });

  const client = new Client({ name: "desktop", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd: "/", env: { ...ours, HOME: home.dir, PATH: "" } }));
  t.after(() => client.close());
  assert.deepEqual(names((await client.listTools()).tools), names(snapshot));
  const [, session] = textOf(await client.callTool({ name: "start_computer", arguments: { title: "Bundle" } })).match(/^session: (\w+)/);
  const seen = await client.callTool({ name: "computer_observe", arguments: { session } });
  assert.equal(Buffer.from(seen.content.find((part) => part.type === "image").data, "base64").readUInt32BE(16), 900);
});

test("Claude Code validates and installs the plugin, finds its skill, and connects", (t) => {
  const home = newHome(t);
  home.run("unzip", made("-plugin.zip"), "-d", "plugin");
  for (const path of ["plugin/.claude-plugin/plugin.json", "plugin/.claude-plugin/marketplace.json", "plugin/skills"]) {
    assert.match(home.run("claude", "plugin", "validate", "--strict", path), /Validation passed/);
  }
  home.shell("claude plugin marketplace add ./plugin && claude plugin install computer@computer-mcp");
  assert.match(home.shell("claude plugin details computer"), /Skills \(1\) +computer/);
  assert.match(home.shell("claude mcp list"), /^plugin:computer:computer: .* Connected$/m);
});

test("the marketplace and server.json name the files that were made", (t) => {
  const home = newHome(t);
  home.write(".claude-plugin/marketplace.json", readFileSync(made("marketplace.json")));
  assert.match(home.run("claude", "plugin", "validate", "--strict", ".claude-plugin/marketplace.json"), /Validation passed/);
  const [{ source }] = json(made("marketplace.json")).plugins;
  assertPublished(source.url, source.sha256, "-plugin.zip");
  const [bundle] = json(made("server.json")).packages;
  assertPublished(bundle.identifier, bundle.fileSha256, ".mcpb");
});
