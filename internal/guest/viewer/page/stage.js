// The large screen: watching it, controlling it, and its clipboard.
import RFB from './novnc/core/rfb.js';
import { byId, setText, toast } from './dom.js';
import { connection, protocols, send, socketAddress } from './server.js';

/** @import {Session, Update} from './server.js' */

const [controlKey, shiftKey] = [0xffe3, 0xffe1];
const isMac = /Mac|iP/.test(navigator.platform);
const maxPaste = 250_000;

const screen = byId('screen'), button = byId('control', HTMLButtonElement), clipboard = byId('clipboard-text', HTMLTextAreaElement);

/** @type {RFB | undefined} */
let rfb;
/** @type {Session | undefined} */
let shown;
let source = '', connected = false, watching = '', wantsControl = '', pasteWithShift = false;

const controlled = () => connected && shown?.control === 'you';

/** @param {Session | undefined} session the one whose screen is large, if any */
export function showScreen(session) {
  shown = session;
  const number = session?.screen ?? 0, watched = document.hidden ? 0 : number;
  if (watching !== `${connection.page} ${watched}`) send({ type: 'watch', screen: watched });
  watching = `${connection.page} ${watched}`;

  // A hidden page takes no pixels, unless its person has only stepped away to fetch a code.
  const wanted = number && connection.page && (watched || controlled()) ? `/vnc/${number}?page=${connection.page}&session=${session?.id}` : '';
  if (wanted !== source) open(wanted);
  if (connected && wantsControl === session?.id) send({ type: 'take', screen: number });
  if (connected || wantsControl !== session?.id) wantsControl = '';

  if (rfb && rfb.viewOnly === controlled()) {
    rfb.viewOnly = !controlled();
    screen.inert = !controlled();
    if (controlled()) rfb.focus();
  }
  draw();
}

/** @param {string} path */
function open(path) {
  const old = rfb;
  [rfb, source, connected] = [undefined, path, false];
  old?.disconnect();
  if (!path) return;
  const mine = (rfb = new RFB(screen, socketAddress(path), { wsProtocols: protocols('rfb') }));
  Object.assign(mine, { viewOnly: true, scaleViewport: true, background: 'transparent', qualityLevel: 8 });
  screen.inert = true;
  mine.addEventListener('connect', () => {
    connected = mine === rfb;
    showScreen(shown);
  });
  mine.addEventListener('disconnect', () => {
    if (mine !== rfb) return;
    [rfb, connected] = [undefined, false];
    draw();
    setTimeout(() => {
      if (!rfb) source = '';
      showScreen(shown);
    }, 500);
  });
}

function draw() {
  byId('live').classList.toggle('controlled', controlled());
  byId('clipboard').hidden = !controlled();
  byId('frame').hidden = button.hidden = !shown?.screen;
  byId('no-screen').hidden = Boolean(shown?.screen);
  button.disabled = !connected;
  setText(button, controlled() ? 'Hand back' : 'Take control');
  if (!shown) return;
  if (shown.screen) byId('session').style.setProperty('--shape', String(shown.width / shown.height));
  const pointer = byId('pointer');
  pointer.hidden = !shown.pointer || shown.control !== 'agent' || shown.ended;
  if (shown.pointer) Object.assign(pointer.style, { left: `${shown.pointer[0] * 100}%`, top: `${shown.pointer[1] * 100}%` });
  setText(byId('caption'), caption(shown));
}

/** @param {Session} session */
function caption(session) {
  if (controlled()) return 'You have control and the agent is paused. Ctrl+Alt+H hands back.';
  if (session.control !== 'agent') return 'Someone else has control, and the agent is paused.';
  if (session.ended) return 'This session has ended. Its screen closes when you leave it.';
  return session.lastAction && `${session.busy ? 'Now' : 'Last'}: ${session.lastAction}`;
}

/** @param {string} id a session that is, or is about to be, the large one */
export function takeControl(id) {
  wantsControl = id;
}

/**
 * @param {string} letter
 * @param {boolean} shift
 */
function pressShortcut(letter, shift) {
  const keys = [controlKey, ...(shift ? [shiftKey] : []), (shift ? letter.toUpperCase() : letter).charCodeAt(0)];
  for (const key of keys) rfb?.sendKey(key, null, true);
  for (const key of keys.reverse()) rfb?.sendKey(key, null, false);
}

/** @param {string} text */
function paste(text) {
  if (text.length > maxPaste) toast('That is too long to paste. Send it as a file.');
  else send({ type: 'paste', text });
}

/** @param {Update} update */
export function handleClipboard(update) {
  // The keys go only once the text is on the screen's clipboard, since the two travel on different sockets.
  if (update.pasted) pressShortcut('v', pasteWithShift);
  if (update.clipboard === undefined) return;
  clipboard.value = update.clipboard;
  navigator.clipboard?.writeText(update.clipboard).catch(() => toast('Copied on the screen. Open Clipboard below to take the text.'));
}

button.onclick = () => send(controlled() ? { type: 'release' } : { type: 'take', screen: shown?.screen });

byId('paste').onclick = () => {
  pasteWithShift = false;
  paste(clipboard.value);
  rfb?.focus();
};

// These keys are taken before noVNC sees them. On a Mac, Command shortcuts become Ctrl ones.
screen.addEventListener('keydown', event => {
  const letter = event.key.toLowerCase(), command = isMac && event.metaKey;
  if (event.ctrlKey && event.altKey && event.code === 'KeyH') {
    event.preventDefault();
    send({ type: 'release' });
    button.focus();
  } else if (letter === 'v' && (isMac ? command : event.ctrlKey && !event.altKey)) {
    pasteWithShift = event.shiftKey; // the browser goes on to fire paste
  } else if (command && /^[a-z]$/.test(letter)) {
    event.preventDefault();
    pressShortcut(letter, event.shiftKey);
  } else if (!(isMac && event.key === 'Meta')) {
    return;
  }
  event.stopPropagation();
}, true);

addEventListener('paste', event => {
  if (!controlled() || !screen.contains(document.activeElement)) return;
  const text = event.clipboardData?.getData('text/plain');
  if (text) paste(text);
  else pressShortcut('v', pasteWithShift);
});
