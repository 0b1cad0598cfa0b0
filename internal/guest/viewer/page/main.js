// What the page shows: which session is large, and in which view.
import './theme.js';
import { handleClipboard } from './clipboard.js';
import { byId, setText, toast } from './dom.js';
import { abortUploads } from './drop.js';
import { inOrder } from './keys.js';
import { showNetwork } from './network.js';
import { questions } from './questions.js';
import { age, connect, facts, link, request } from './server.js';
import { showScreen, takeControl } from './stage.js';
import { showNotice, showSilence } from './status.js';
import { sidebar } from './tiles.js';
import { forgetTimeline, showTimeline } from './timeline.js';

/** @import {Recorded, Session, Trouble, Update} from './server.js' */

const maxPast = 100;

/** @type {Session[]} */
let sessions = [];
/** @type {Recorded[]} */
let recorded = [];
/** Which of the two lists have come since the page last connected. */
let known = { sessions: false, recorded: false };
/** @type {{selected: string, wantsTimeline: boolean}} the person's choice, which a reload keeps */
let { selected, wantsTimeline } = history.state ?? { selected: '', wantsTimeline: false };
/** Whether the person made the choice. Otherwise the page moves on to a session that has a screen. */
let chosen = selected !== '';
let linkedScreen = history.state ? 0 : Number(link().get('screen'));

// Leaving a screen waits for the keys that were meant for it.
const showSidebar = sidebar(id => inOrder(() => {
  requests.prefer(id);
  select(id);
}));
const requests = questions((id, control) => inOrder(() => {
  if (control) takeControl(id);
  wantsTimeline = false;
  select(id);
}));

/** @param {string} id */
function keepChoice(id) {
  [selected, chosen, linkedScreen] = [id, id !== '', 0];
  history.replaceState({ selected, wantsTimeline }, '');
}

/** @param {string} id */
function select(id) {
  keepChoice(id);
  render();
}

function choose() {
  const live = sessions.filter(session => !session.ended), current = sessions.find(session => session.id === selected);
  if (current?.control === 'you') linkedScreen = 0;
  const linked = sessions.find(session => linkedScreen && session.screen === linkedScreen);
  if (linked) {
    keepChoice(linked.id);
  } else if (chosen ? !current && known.recorded && !recorded.some(session => session.id === selected) : !current?.screen) {
    [selected, chosen] = [(live.find(session => session.screen) ?? live[0])?.id ?? '', false];
  } else if (!chosen && current?.ended && current.control === 'agent') {
    selected = live.find(session => session.screen)?.id ?? selected;
  }
}

function render() {
  if (known.sessions) choose();
  const live = sessions.find(session => session.id === selected), session = live ?? recorded.find(past => past.id === selected);
  const onTimeline = !live || (wantsTimeline && live.recorded >= 0);
  byId('empty').hidden = Boolean(session) || !known.recorded;
  byId('session').hidden = !session;
  byId('live').hidden = onTimeline;
  byId('timeline').hidden = !onTimeline;
  showSidebar(sessions, recorded.filter(past => !sessions.some(({ id }) => id === past.id)).slice(0, maxPast), selected);
  requests.update(sessions);
  showScreen(onTimeline ? undefined : live);
  if (!session || !known.sessions) return;

  setText(byId('title'), session.title);
  setText(byId('facts'), live ? facts(live) : `Started ${age(session)} ago · ended`);
  byId('show-live').ariaPressed = String(!onTimeline);
  byId('show-timeline').ariaPressed = String(onTimeline);
  byId('show-live', HTMLButtonElement).disabled = !live;
  byId('views').hidden = live?.recorded === -1;
  byId('end').hidden = !live || live.ended;
  byId('close').hidden = !live?.ended;
  if (onTimeline) showTimeline(session, live?.recorded);
}

async function loadRecorded() {
  const mine = known;
  try {
    recorded = (await (await request('/api/timelines')).json()) ?? [];
  } catch (error) {
    if (error instanceof Error && error.cause) toast(error);
    else setTimeout(() => known === mine && known.sessions && loadRecorded(), 2000);
  }
  mine.recorded = true;
  render();
}

/** @param {Session[]} now */
function setSessions(now) {
  const gone = sessions.filter(old => old.recorded > 0 && !now.some(({ id }) => id === old.id));
  recorded = [...gone, ...recorded.filter(past => !gone.some(({ id }) => id === past.id))];
  sessions = now;
}

/** @param {Update} update */
function onUpdate(update) {
  handleClipboard(update);
  if (update.hello) {
    known = { sessions: false, recorded: false };
    forgetTimeline();
    loadRecorded();
  }
  if (update.network) showNetwork(update.network);
  if (!update.sessions) return;
  setSessions(update.sessions);
  known.sessions = true;
  showNotice();
  render();
}

/** @param {Trouble} why */
function onLost(why) {
  known = { sessions: false, recorded: false };
  setSessions([]);
  abortUploads();
  showNetwork();
  confirmEnd.close('');
  showNotice(why);
  render();
}

/** @param {boolean} timeline */
function switchView(timeline) {
  wantsTimeline = timeline;
  select(selected);
}

/** @param {string} id a session whose screen the person is done with */
function leave(id) {
  setSessions(sessions.filter(session => session.id !== id));
  select('');
  loadRecorded();
}

byId('show-live').onclick = () => switchView(false);
byId('show-timeline').onclick = () => inOrder(() => switchView(true));
byId('close').onclick = () => leave(selected);

const confirmEnd = byId('confirm-end', HTMLDialogElement);
byId('end').onclick = () => {
  const id = selected, isPrivate = sessions.find(session => session.id === id)?.private;
  setText(byId('what-stays'), isPrivate ? 'Files stay, and this private session’s logins go.' : 'Files and logins stay.');
  confirmEnd.returnValue = '';
  confirmEnd.onclose = () => confirmEnd.returnValue && request(`/api/sessions/${id}/end`, '').then(() => leave(id), toast);
  confirmEnd.showModal();
};

addEventListener('hashchange', () => {
  linkedScreen = Number(link().get('screen'));
  render();
});
document.addEventListener('visibilitychange', render);
setInterval(render, 20_000); // ages
connect({ onUpdate, onLost, onSilence: showSilence });
