// The clipboard, in both directions, while the person has control.
import { byId, pause, toast } from './dom.js';
import { abandonKeys, tap, typeInOrder } from './keys.js';
import { send } from './server.js';

/** @import {Update} from './server.js' */

const maxPaste = 250_000, copyTime = 700, pasteLimit = 5000;
const panel = byId('clipboard', HTMLDetailsElement), box = byId('clipboard-text', HTMLTextAreaElement);

/** The screen's latest copy, and whether the person's own clipboard has yet to get it. */
let copied = { text: '', onlyThere: false };
/** @type {Promise<unknown> | undefined} ends when a copy that was just asked for has come, or is not coming */
let copying;
let onCopied = () => {};
/** @type {(failure: string) => void} ends the wait for a paste, with no words if it has arrived */
let endPaste = () => {};

/** @param {boolean} on whether the person has control */
export function enableClipboard(on) {
  panel.hidden = !on;
  if (on) return;
  endPaste('your control ended');
  box.value = '';
  copied = { text: '', onlyThere: false };
}

export function expectCopy() {
  copying = Promise.race([pause(copyTime), new Promise(resolve => (onCopied = () => resolve(true)))]);
}

/**
 * Puts text on the screen's clipboard, and reports whether it got there. Keys travel on another socket, so they wait.
 * @param {string} text
 */
async function fill(text) {
  const failure = await new Promise(resolve => {
    if (text.length > maxPaste) return resolve('it is too long. Send it as a file');
    endPaste = resolve;
    setTimeout(resolve, pasteLimit, 'the computer did not answer. Paste it again');
    send({ type: 'paste', text });
  });
  copied = { text: '', onlyThere: false };
  if (!failure) return true;
  abandonKeys(); // an Enter would send the form without the text
  toast(`That was not pasted, and nor were keys sent after it, because ${failure}.`);
  return false;
}

/** Clicks do not wait in the queue, so a paste that one overtakes could land in another field. */
export const interruptPaste = () => endPaste('you clicked before it arrived. Paste it again');

/**
 * Pastes the person's clipboard. What was copied on the screen is pasted from there, with its formatting.
 * @param {string} text
 * @param {boolean} shift
 */
export function paste(text, shift) {
  const awaited = copying;
  typeInOrder(async () => {
    const overtaken = awaited && await awaited;
    const isThere = !text || overtaken || copied.onlyThere || text.replaceAll('\r\n', '\n') === copied.text;
    if (isThere || await fill(text)) tap([shift ? 'V' : 'v'], { ctrl: true, shift });
  });
}

/** @param {Update} update */
export function handleClipboard({ pasted, clipboard: text }) {
  if (pasted) endPaste('');
  if (text === undefined || panel.hidden) return;
  copied = { text, onlyThere: document.hasFocus() };
  const mine = copied;
  onCopied();
  copying = undefined;
  box.value = text;
  navigator.clipboard.writeText(text).then(
    () => (mine.onlyThere = false),
    () => toast('Copied on the screen. Open Clipboard below to take the text.'));
}

// The person may copy something else, in another window or on this page.
for (const type of ['blur', 'copy', 'cut']) addEventListener(type, () => (copied.onlyThere = false));

byId('paste').onclick = () => {
  const text = box.value;
  typeInOrder(async () => text && await fill(text) && tap(['v'], { ctrl: true }));
  byId('keys').focus({ preventScroll: true });
};
