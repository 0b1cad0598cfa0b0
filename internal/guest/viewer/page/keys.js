// The screen's keyboard. All that goes to it takes one queue, so that nothing overtakes a paste.

/** @typedef {{ctrl?: boolean, shift?: boolean, alt?: boolean, super?: boolean}} Modifiers */
/** @typedef {{sendKey: (keysym: number, code: null, down: boolean) => void}} Screen */

const modifierKeys = { ctrl: 0xffe3, shift: 0xffe1, alt: 0xffe9, super: 0xffeb };

/** @type {Record<string, number>} */
const namedKeys = {
  Backspace: 0xff08, Tab: 0xff09, '\t': 0xff09, Enter: 0xff0d, '\n': 0xff0d, Escape: 0xff1b, Home: 0xff50, ArrowLeft: 0xff51, ArrowUp: 0xff52,
  ArrowRight: 0xff53, ArrowDown: 0xff54, PageUp: 0xff55, PageDown: 0xff56, End: 0xff57, Insert: 0xff63, ContextMenu: 0xff67, Delete: 0xffff,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`F${i + 1}`, 0xffbe + i])),
};

/** @param {string} key as a keyboard event gives it */
export const isNamed = key => Object.hasOwn(namedKeys, key);

/** @param {string} key a name or one character */
function keysymOf(key) {
  const point = key.codePointAt(0) ?? 0;
  if (isNamed(key)) return namedKeys[key];
  return point <= 0xff ? point : 0x01000000 + point;
}

/** @type {Screen | undefined} */
let screen;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let era = 0;
/** @type {Set<number>} */
const down = new Set();

/** @param {Screen | undefined} controlled where keys go from now on. The server lets go of those that were down. */
export function sendKeysTo(controlled) {
  if (controlled !== screen) down.clear();
  screen = controlled;
}

/**
 * Runs a step once the earlier ones have finished.
 * @param {() => unknown} step
 */
export const inOrder = step => (queue = queue.then(step).catch(reportError));

/**
 * The same for a step that presses keys with the functions below. It is dropped if they are abandoned first.
 * @param {() => unknown} step
 */
export function typeInOrder(step) {
  const mine = era;
  inOrder(() => era === mine && step());
}

/** Drops the keys that still wait, since what they were meant for is not going to be there. */
export function abandonKeys() {
  era++;
  releaseAll();
}

/**
 * @param {number} keysym
 * @param {boolean} pressed
 */
function set(keysym, pressed) {
  if (pressed) down.add(keysym);
  else if (!down.delete(keysym)) return;
  screen?.sendKey(keysym, null, pressed);
}

/**
 * @param {string} key
 * @param {boolean} pressed
 */
export const setKey = (key, pressed) => set(keysymOf(key), pressed);

/** @param {Modifiers} wanted */
export function setModifiers(wanted) {
  for (const [name, keysym] of Object.entries(modifierKeys)) {
    const pressed = Boolean(wanted[/** @type {keyof Modifiers} */ (name)]);
    if (pressed !== down.has(keysym)) set(keysym, pressed);
  }
}

/**
 * Presses and releases keys with just these modifiers, then puts back those that the person holds.
 * @param {Iterable<string>} keys
 * @param {Modifiers} modifiers
 */
export function tap(keys, modifiers = {}) {
  const before = Object.fromEntries(Object.entries(modifierKeys).map(([name, keysym]) => [name, down.has(keysym)]));
  setModifiers(modifiers);
  for (const key of keys) {
    setKey(key, true);
    setKey(key, false);
  }
  setModifiers(before);
}

export function releaseAll() {
  for (const keysym of [...down].reverse()) set(keysym, false);
}
