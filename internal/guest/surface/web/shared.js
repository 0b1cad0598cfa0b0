// Helpers for the other scripts here, all of which run in the daemon's own world of a page.
/* eslint-disable no-unused-vars */

/** Returns the parent as the page is drawn, through shadow roots and slots. @param {Node} node @returns {Element | null} */
function above(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** Returns the children as the page is drawn. @param {Node} node @returns {Iterable<Node>} */
function below(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
  return (/** @type {Element} */ (node).shadowRoot ?? node).childNodes;
}

/** @param {Node | null} node @param {Node} outer @returns {boolean} */
function isWithin(node, outer) {
  while (node && node !== outer) node = above(node);
  return node === outer;
}

/**
 * Yields the texts below a node that are more than spaces.
 * @param {Node} node @param {(element: Element) => boolean} [enter] @returns {Generator<Text>}
 */
function* textsIn(node, enter) {
  if (node instanceof Text) {
    if (node.data.trim()) yield node;
  } else if (node instanceof Element && !node.matches('script, style') && (enter?.(node) ?? true)) {
    for (const child of below(node)) yield* textsIn(child, enter);
  }
}

/** @typedef {[Element, number][]} Trail each ancestor of an element, with the place of the child that leads to it */

/** @param {Element} element */
function trailOf(element) {
  const trail = /** @type {Trail} */ ([]);
  for (let at = element; at.parentElement; at = at.parentElement) trail.push([at.parentElement, [...at.parentElement.children].indexOf(at)]);
  return trail;
}

/** Returns what is now in the place of an element that was removed. @param {Trail} trail */
function heirOf(trail) {
  const last = trail.findIndex(([parent]) => parent.isConnected);
  return trail.slice(0, last + 1).reduceRight((/** @type {Element | undefined} */ at, [, index]) => at?.children[index], trail[last]?.[0]);
}

/** @param {string} text */
function tidy(text) { return text.replace(/\s+/g, ' ').trim(); }

/** Tells whether an element is drawn, and is not tucked away for screen readers alone. @param {Element} element */
function isSeen(element) {
  const box = element.getBoundingClientRect();
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || box.right < -scrollX || box.bottom < -9000) return false;
  for (let outer = /** @type {Element | null} */ (element); outer && outer !== document.body; outer = above(outer)) {
    const style = getComputedStyle(outer), { width, height } = outer.getBoundingClientRect();
    const clips = style.overflow !== 'visible' || style.clip !== 'auto' || style.clipPath !== 'none';
    if (clips && Math.min(width, height) < 3) return false;
    if (style.position === 'fixed') return box.top < innerHeight && box.bottom > 0 && box.left < innerWidth;
  }
  return true;
}

/**
 * Returns the text below an element that is seen, a line for each block.
 * @param {Element} element @param {(element: Element) => boolean} [enter]
 */
function seenText(element, enter) {
  let text = '', block = null;
  for (const node of textsIn(element, enter)) {
    let parent = above(node);
    while (parent && getComputedStyle(parent).display === 'contents') parent = above(parent);
    if (!parent || !isSeen(parent) || parseFloat(getComputedStyle(parent).fontSize) < 3) continue;
    while (parent && parent !== element && getComputedStyle(parent).display === 'inline') parent = above(parent);
    text += (parent === block ? '' : '\n') + node.data.replace(/\s+/g, ' ');
    block = parent;
  }
  return text.split('\n').map(tidy).filter(Boolean).join('\n');
}

/** Returns what has the keyboard in this document. */
function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Returns the texts of the elements that an attribute names by id. @param {Element} element @param {string} attribute */
function referenced(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return (element.getAttribute(attribute) ?? '').split(/\s+/).flatMap(id => (id && root.getElementById?.(id)) || []);
}

/** Returns the text of the labels of a field or a dialog. @param {Element} element */
function labelOf(element) {
  const labels = [...referenced(element, 'aria-labelledby'), .../** @type {HTMLInputElement} */ (element).labels ?? []];
  const texts = labels.slice(0, 1).flatMap(label => [...textsIn(label, inner => !inner.matches('select, textarea'))]);
  return tidy(element.getAttribute('aria-label') ?? texts.map(text => text.data).join(' '));
}

function openMenus() { return [...document.querySelectorAll('[role=menu]')].filter(menu => menu.checkVisibility()).length; }

/** Waits for the next frame. The timer is for a page that draws none, such as one still blocked on its style sheets. */
function nextFrame() { return new Promise(done => { requestAnimationFrame(done); setTimeout(done, 250); }); }
