// Small helpers for the page. All text goes in as text, never as markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, so that a selection survives and screen readers stay quiet.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that keeps one child of the parent for each item, so that focus and typed text survive updates.
 * @template {{id: string}} Item
 * @param {HTMLElement} parent
 * @param {(item: Item) => {element: HTMLElement, update?: (item: Item) => void, dispose?: () => void}} create
 */
export function keyedList(parent, create) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  const rows = new Map();
  return (/** @type {Item[]} */ items) => {
    for (const [id, row] of rows) {
      if (items.some(item => item.id === id)) continue;
      row.element.remove();
      row.dispose?.();
      rows.delete(id);
    }
    items.forEach((item, i) => {
      const row = rows.get(item.id) ?? create(item);
      rows.set(item.id, row);
      if (parent.children[i] !== row.element) parent.insertBefore(row.element, parent.children[i] ?? null);
      row.update?.(item);
    });
  };
}

/**
 * Shows a blob in an image, or nothing, and frees what it showed before.
 * @param {HTMLImageElement} image
 * @param {Blob | null} blob
 */
export function showBlob(image, blob) {
  URL.revokeObjectURL(image.src);
  if (blob) image.src = URL.createObjectURL(blob);
  else image.removeAttribute('src');
}

/**
 * @param {number} ms
 * @returns {Promise<undefined>}
 */
export const pause = ms => new Promise(resolve => setTimeout(resolve, ms));

let toastTimer = 0;

/** @param {unknown} message */
export function toast(message) {
  setText(byId('toast'), message instanceof Error ? message.message : String(message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId('toast'), ''), 6000);
}

/**
 * Storage that does nothing where a browser forbids it, as some do inside a frame.
 * @param {string} name
 * @param {string} [value] what to store
 * @param {'localStorage' | 'sessionStorage'} [where]
 */
export function remembered(name, value, where = 'localStorage') {
  try {
    if (value !== undefined) window[where].setItem(name, value);
    return window[where].getItem(name) ?? '';
  } catch {
    return value ?? '';
  }
}
