// Shows one widget of a library at a time: the one that the address names after "#".

/**
 * @typedef {{state: () => unknown, dispose: () => void}} Mounted
 * @param {Record<string, (root: HTMLElement) => Mounted>} widgets
 */
export function stage(widgets) {
  const main = document.querySelector("main");
  let mounted;

  function mount() {
    mounted?.dispose();
    mounted = undefined;
    const root = document.createElement("div");
    main.replaceChildren(root);
    scrollTo(0, 0);
    const name = location.hash.slice(1);
    if (Object.hasOwn(widgets, name)) mounted = widgets[name](root);
    else root.innerHTML = Object.keys(widgets).map((key) => `<a href="#${key}">${key}</a>`).join("<br>");
  }

  const frame = () => new Promise(requestAnimationFrame);
  window.stage = {
    state: () => JSON.stringify(mounted.state() ?? null),
    shown: () => main.querySelector("input").value,
    async show(name) {
      if (!Object.hasOwn(widgets, name)) throw new Error(`there is no widget ${name}`);
      history.replaceState(null, "", `#${name}`);
      mount();
      await frame();
      await frame();
      return "shown";
    },
  };
  addEventListener("hashchange", mount);
  mount();
}
