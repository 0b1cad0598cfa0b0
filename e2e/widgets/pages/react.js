import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

// controlled makes a widget from render(value, setValue). Its state is the value, as plain() gives it.
export function controlled(initial, render, plain = (value) => value) {
  return (element) => {
    let current;
    function Widget() {
      const [value, setValue] = useState(initial);
      current = value;
      return render(value, setValue);
    }
    const root = createRoot(element);
    flushSync(() => root.render(createElement(Widget)));
    return { state: () => plain(current), dispose: () => root.unmount() };
  };
}
