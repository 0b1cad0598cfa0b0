import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { basicSetup, EditorView } from "codemirror";
import { oldCode } from "./data.js";
import { stage } from "./stage.js";

const editor = (language, doc = "") => (root) => {
  root.innerHTML = "<p>Source</p>";
  const label = EditorView.contentAttributes.of({ "aria-label": "Source" });
  const view = new EditorView({ doc, extensions: [basicSetup, language(), label], parent: root });
  return { state: () => view.state.doc.toString(), dispose: () => view.destroy() };
};

stage({
  javascript: editor(javascript),
  python: editor(python),
  replace: editor(javascript, oldCode),
  append: editor(javascript, oldCode),
});
