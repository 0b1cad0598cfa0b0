// The large screen: watching it, and taking and handing back control.
import RFB from './novnc/core/rfb.js';
import { enableClipboard } from './clipboard.js';
import { byId, setText, toast } from './dom.js';
import { aimKeyboard, finishWord } from './keyboard.js';
import { inOrder, sendKeysTo } from './keys.js';
import { connection, lastAction, protocols, send, socketAddress } from './server.js';

/** @import {Session} from './server.js' */

const takeLimit = 10_000;
const screen = byId('screen'), button = byId('control', HTMLButtonElement);

/** @type {RFB | undefined} */
let rfb;
/** @type {Session | undefined} */
let shown;
let source = '', connected = false, watching = '', tookAt = -Infinity;
/** @type {{id: string, asked: boolean, end: () => void} | undefined} control that the person is waiting for */
let taking;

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
  if (controlled() || taking?.id !== session?.id) taking?.end();
  if (connected && taking && !taking.asked) {
    taking.asked = true;
    send({ type: 'take', screen: number });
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
  Object.assign(mine, { viewOnly: true, focusOnClick: false, scaleViewport: true, background: 'transparent', qualityLevel: 8 });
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
  if (rfb) rfb.viewOnly = !controlled();
  screen.inert = byId('show-keyboard').hidden = !controlled();
  byId('live').classList.toggle('controlled', controlled());
  byId('frame').hidden = button.hidden = !shown?.screen;
  byId('no-screen').hidden = Boolean(shown?.screen);
  sendKeysTo(controlled() ? rfb : undefined);
  aimKeyboard(taking?.id ?? (controlled() && shown ? shown.id : ''));
  enableClipboard(controlled());
  button.disabled = !connected;
  setText(button, controlled() ? 'Hand back' : 'Take control');
  if (!shown) return;
  if (shown.screen) byId('session').style.setProperty('--shape', String(shown.width / shown.height));
  const pointer = byId('pointer');
  pointer.hidden = !shown.pointer || shown.control !== 'agent' || shown.ended;
  if (shown.pointer) Object.assign(pointer.style, { left: `${shown.pointer[0] * 100}%`, top: `${shown.pointer[1] * 100}%` });
  setText(byId('no-screen'), `This session has not needed a screen yet.${shown.recorded < 0 ? '' : ' Its commands are in the timeline.'}`);
  setText(byId('caption'), caption(shown));
}

/** @param {Session} session */
function caption(session) {
  const agent = session.ended ? 'the session has ended' : 'the agent is paused';
  if (controlled()) return `You have control and ${agent}. Ctrl+Alt+H hands back.`;
  if (session.control !== 'agent') return `Someone else has control, and ${agent}.`;
  if (session.ended) return 'This session has ended. Its screen closes when you leave it.';
  return session.outcome || !session.lastAction ? lastAction(session) : `${session.busy ? 'Now' : 'Last'}: ${session.lastAction}`;
}

/**
 * Keys that the person types while the agent is being stopped are kept until it has.
 * @param {string} id a session that is, or is about to be, the large one
 */
export function takeControl(id) {
  taking?.end();
  tookAt = performance.now();
  const granted = new Promise(resolve => {
    const timer = setTimeout(() => {
      toast('You did not get control, because the computer did not answer. Nothing that you typed was sent.');
      taking?.end();
      draw();
    }, takeLimit);
    const end = () => {
      clearTimeout(timer);
      taking = undefined;
      resolve(true);
    };
    taking = { id, asked: false, end };
  });
  inOrder(() => granted);
}

function handBack() {
  finishWord();
  button.focus();
  inOrder(() => send({ type: 'release' }));
}

button.addEventListener('click', event => {
  if (event.detail > 1 || !shown) return; // the button has turned into its opposite
  if (controlled()) return handBack();
  takeControl(shown.id);
  showScreen(shown);
});

// The second half of a double click on Take control would take the focus from the screen.
addEventListener('mousedown', event => event.detail > 1 && performance.now() - tookAt < 1000 && event.preventDefault());

addEventListener('keydown', event => {
  const isH = event.code === 'KeyH' || event.key === 'h', typesCharacter = event.getModifierState('AltGraph') && !/Mac/.test(navigator.platform);
  if (!(isH && event.ctrlKey && event.altKey) || typesCharacter || !(controlled() || taking)) return;
  event.preventDefault();
  event.stopPropagation();
  handBack();
}, true);
