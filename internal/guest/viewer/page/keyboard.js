// The person's keyboard. Their own system turns keys into text, in a hidden field that has the focus: only there do
// dead keys, input methods and on-screen keyboards work.
import { expectCopy, interruptPaste, paste } from './clipboard.js';
import { byId, setText } from './dom.js';
import { abandonKeys, isNamed, releaseAll, setKey, setModifiers, tap, typeInOrder } from './keys.js';

/** @import {Modifiers} from './keys.js' */

const isMac = /Mac|iP/.test(navigator.platform);
const field = byId('keys', HTMLTextAreaElement);
/** An on-screen keyboard reports Backspace only by deleting something. */
const padding = ', '.repeat(32);

/** What the field held when its text was last sent. */
let sent = '';
let target = '', composing = false, afterDeadKey = false, pasteWithShift = false;
/** @type {Map<string, string>} what each key that is down stands for, by its code */
const held = new Map();

function reset() {
  field.value = sent = padding;
  field.setSelectionRange(padding.length, padding.length);
  composing = false;
  setText(byId('composing'), '');
}
reset();

/** @param {string} session the one whose screen the keys are meant for from now on, or none */
export function aimKeyboard(session) {
  if (session === target) return;
  target = session;
  field.disabled = !session;
  abandonKeys();
  reset();
  if (session && !matchMedia('(pointer: coarse)').matches) focusKeyboard();
}

export const hasKeyboard = () => document.activeElement === field;

const focusKeyboard = () => field.focus({ preventScroll: true });

/**
 * A Mac's Command is sent as Ctrl. Its Option chooses characters as AltGr does, or else works by words as Ctrl does.
 * @param {KeyboardEvent | PointerEvent} event
 * @returns {Modifiers}
 */
function modifiersOf(event) {
  const shift = event.shiftKey;
  if (isMac) {
    const command = event.ctrlKey || event.metaKey, byWord = 'key' in event && /^(Arrow|Backspace|Delete)/.test(event.key);
    return { shift, ctrl: command || (event.altKey && byWord), alt: command && event.altKey };
  }
  return event.getModifierState('AltGraph') ? { shift } : { shift, ctrl: event.ctrlKey, alt: event.altKey, super: event.metaKey };
}

/**
 * The key of a shortcut. On a layout without Latin letters, that is the one in the same place on a US keyboard.
 * @param {KeyboardEvent} event
 */
function shortcutKey({ key, code, shiftKey }) {
  const latin = /^[ -~]$/.test(key) ? key : /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key;
  return shiftKey ? latin.toUpperCase() : latin.toLowerCase();
}

/**
 * Alt and Super go down only with another key. Alone, as when the person switches window or layout, they would move
 * the focus to a menu.
 * @param {KeyboardEvent} event
 */
function followModifiers(event) {
  const { ctrl, shift } = modifiersOf(event);
  typeInOrder(() => setModifiers({ ctrl, shift }));
}

/**
 * @param {KeyboardEvent} event
 * @param {Modifiers} modifiers
 */
function shortcut(event, modifiers) {
  const key = shortcutKey(event), letter = key.toLowerCase(), plain = modifiers.ctrl && !modifiers.alt;
  if (plain && letter === 'v' && event.metaKey === isMac) {
    pasteWithShift = event.shiftKey; // the browser goes on to fire paste
    return;
  }
  event.preventDefault();
  if (plain && 'cx'.includes(letter)) expectCopy();
  typeInOrder(() => tap([key], modifiers)); // a Mac reports no release while Command is down
}

field.addEventListener('keydown', event => {
  const { key, code } = event, modifiers = modifiersOf(event), isCharacter = [...key].length === 1;
  const forInputMethod = event.isComposing || event.keyCode === 229;
  if (forInputMethod || !(isCharacter || isNamed(key))) {
    afterDeadKey ||= key === 'Dead';
    return followModifiers(event);
  }
  const combines = afterDeadKey;
  afterDeadKey = pasteWithShift = false;
  if (key === 'Insert' && event.shiftKey) return; // another way to paste
  if (isCharacter && (modifiers.ctrl || modifiers.alt || modifiers.super)) return shortcut(event, modifiers);
  if (isCharacter && (combines || key > '~')) return; // its text comes as input
  event.preventDefault();
  reset();
  const earlier = held.get(code), staysDown = code && !event.metaKey;
  if (staysDown) held.set(code, key);
  typeInOrder(() => {
    if (earlier && earlier !== key) setKey(earlier, false);
    setModifiers(modifiers);
    setKey(key, true);
    if (!staysDown) setKey(key, false);
  });
});

field.addEventListener('keyup', event => {
  const key = held.get(event.code);
  held.delete(event.code);
  if (key) typeInOrder(() => setKey(key, false));
  // A Mac reports no release of a key that was down when Command was pressed.
  if (isMac && event.key === 'Meta') letGo();
  followModifiers(event);
});

function letGo() {
  held.clear();
  typeInOrder(releaseAll);
}

/** Sends the difference, since an on-screen keyboard also replaces what it wrote. */
function sendText() {
  const before = [...sent], now = [...field.value];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  const keys = [...before.slice(same).fill('Backspace'), ...now.slice(same)];
  typeInOrder(() => tap(keys));
  sent = field.value;
  afterDeadKey = false;
}

field.addEventListener('compositionstart', () => (composing = true));
field.addEventListener('compositionupdate', event => setText(byId('composing'), event.data));
field.addEventListener('compositionend', () => {
  composing = false;
  setText(byId('composing'), '');
  sendText();
});
field.addEventListener('input', () => {
  if (composing) return;
  sendText();
  if (sent.length < padding.length / 2) reset();
});
// The screen's caret cannot follow one that is moved in here.
document.addEventListener('selectionchange', () => {
  if (!composing && hasKeyboard() && field.selectionStart !== field.value.length) reset();
});

field.addEventListener('paste', event => {
  event.preventDefault();
  paste(event.clipboardData?.getData('text/plain') ?? '', pasteWithShift);
});

field.addEventListener('blur', letGo);

/** Sends a word that is being composed, so that it goes where it was begun, and forgets what was typed. */
export function finishWord() {
  if (composing) {
    field.blur();
    sendText();
    focusKeyboard();
  }
  reset();
}

byId('screen').addEventListener('pointerdown', event => {
  interruptPaste();
  finishWord();
  if (event.pointerType !== 'touch') focusKeyboard();
  typeInOrder(() => setModifiers(modifiersOf(event)));
}, true);

byId('show-keyboard').onclick = focusKeyboard;
