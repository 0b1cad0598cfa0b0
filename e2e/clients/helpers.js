import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const program = process.env.PROGRAM;
export const bin = resolve("node_modules/.bin");
export const snapshot = JSON.parse(readFileSync("../../mcp/testdata/tools.json", "utf8"));

export const run = (command, args, options) => execFileSync(command, args, { encoding: "utf8", timeout: 120_000, stdio: "pipe", ...options });
export const names = (tools) => tools.map((tool) => tool.name).sort();
export const textOf = (result) => result.content.map((part) => part.text ?? "").join("\n");

// The variables that choose this test's engine, image and computer.
export const ours = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(COMPUTER_MCP|DOCKER)_/.test(name)));
ours.DOCKER_CONFIG ??= join(process.env.HOME, ".docker");

// newHome inherits nothing else, so a client sees no account or configuration of the caller's.
export function newHome(t) {
  const dir = mkdtempSync(join(tmpdir(), "computer-mcp-test-"));
  t.after(() => rmSync(dir, { recursive: true }));
  const env = {
    ...ours,
    HOME: dir,
    PATH: `${bin}:${process.env.PATH}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  };
  return {
    dir,
    run: (command, ...args) => run(command, args, { env, cwd: dir }),
    shell: (line) => run("sh", ["-c", `${line} 2>&1`], { env, cwd: dir }),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    },
  };
}
