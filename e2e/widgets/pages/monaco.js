import * as monaco from "monaco-editor";
import { oldCode } from "./data.js";
import { stage } from "./stage.js";

const workers = { javascript: "ts", typescript: "ts" };
self.MonacoEnvironment = { getWorkerUrl: (_, language) => `${workers[language] ?? "editor"}.worker.js` };

const editor = (language, value = "") => (root) => {
  root.innerHTML = `<p>Source</p><div style="height: 360px; border: 1px solid #ccc"></div>`;
  const view = monaco.editor.create(root.lastChild, { language, value, ariaLabel: "Source" });
  return { state: () => view.getValue(), dispose: () => view.dispose() };
};

stage({
  javascript: editor("javascript"),
  python: editor("python"),
  replace: editor("javascript", oldCode),
  append: editor("javascript", oldCode),
});
