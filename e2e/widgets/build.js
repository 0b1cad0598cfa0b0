// Bundles each library's page into the folder "built". scripts/widgets.sh runs this.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const libraries = ["aggrid", "antd", "codemirror", "imask", "jqueryui", "monaco", "mui", "reactselect"];
const monaco = "monaco-editor/esm/vs";

rmSync("built", { recursive: true, force: true });
await build({
  entryPoints: {
    ...Object.fromEntries(libraries.map((name) => [name, `pages/${name}.js`])),
    "editor.worker": `${monaco}/editor/editor.worker.js`,
    "ts.worker": `${monaco}/language/typescript/ts.worker.js`,
  },
  outdir: "built",
  bundle: true,
  minify: true,
  loader: { ".png": "dataurl", ".ttf": "dataurl" },
  logLevel: "error",
});

for (const name of libraries) {
  writeFileSync(`built/${name}.html`, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${name}</title>
${existsSync(`built/${name}.css`) ? `<link rel="stylesheet" href="${name}.css">` : ""}
<body style="margin: 40px; font-family: sans-serif">
<main style="width: 720px"></main>
<script src="${name}.js"></script>
`);
}
writeFileSync("built/done", "");
