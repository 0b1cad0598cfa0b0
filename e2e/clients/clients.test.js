import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { bin, names, newHome, program, run, snapshot, textOf } from "./helpers.js";

test("the Inspector lists the tools and starts a session", () => {
  // Version 1 looks for its own package.json from the working folder. Version 2 needs a newer Node than Debian's.
  const cwd = resolve("node_modules/@modelcontextprotocol/inspector-cli/build");
  const inspect = (...args) => JSON.parse(run(join(bin, "mcp-inspector-cli"), ["--cli", program, ...args], { cwd }));
  assert.deepEqual(names(inspect("--method", "tools/list").tools), names(snapshot));
  const started = inspect("--method", "tools/call", "--tool-name", "start_computer", "--tool-arg", "title=Inspector");
  assert.match(textOf(started), /^session: \w{32}\nviewer: http/);
});

test("the TypeScript SDK runs a session", async (t) => {
  const client = new Client({ name: "typescript-sdk", version: "1" });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(new StdioClientTransport({ command: program, env: process.env }));
  t.after(() => client.close());
  const call = async (name, args) => {
    const result = await client.callTool({ name, arguments: args }, undefined, { onprogress() {} });
    assert.ok(!result.isError, textOf(result));
    return result;
  };

  assert.deepEqual(names((await client.listTools()).tools), names(snapshot));
  const [, session] = textOf(await call("start_computer", { title: "SDK" })).match(/^session: (\w+)/);
  await call("write_file", { session, path: "page.html", content: "<meta charset=utf-8><title>Grüße</title>" });
  const opened = await call("open_path", { session, path: "page.html" });
  assert.match(textOf(opened), /Grüße/);
  const image = opened.content.find((part) => part.type === "image");
  const png = Buffer.from(image.data, "base64");
  assert.deepEqual([image.mimeType, png.readUInt32BE(16), png.readUInt32BE(20)], ["image/png", 1280, 800]);
  await call("end_session", { session });
  assert.equal((await client.callTool({ name: "computer_observe", arguments: { session } })).isError, true);
  assert.deepEqual(faults, []);
});

test("Claude Code connects after the command that setup prints", (t) => {
  const home = newHome(t);
  home.shell(run(program, ["setup"]).match(/claude mcp add .*/)[0]);
  assert.match(home.shell("claude mcp list"), /^computer: .* Connected$/m);
});
