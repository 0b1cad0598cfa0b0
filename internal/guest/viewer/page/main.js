// What the page shows: which session is large, and in which view.
import './drop.js';
import { byId, remembered, setText, toast } from './dom.js';
import { questions } from './questions.js';
import { age, connect, facts, link, request } from './server.js';
import { handleClipboard, showScreen, takeControl } from './stage.js';
import { sidebar } from './tiles.js';
import { showTimeline, tellUnreadable } from './timeline.js';

/** @import {Recorded, Session} from './server.js' */

const maxPast = 100;
const notices = {
  key: ['This link’s key is missing or wrong', 'Open the whole link that your agent gave you, with the part after the #, or run “computer-mcp view”.'],
  down: ['The computer is not running', 'It starts when an agent next needs it, and this page then reconnects. “computer-mcp status” says more.'],
};

/** @type {Session[]} */
let sessions = [];
/** @type {Recorded[]} */
let recorded = [];
let selected = '', wantsTimeline = false;
/** Whether the person made the choice. Otherwise the page moves on to a session that has a screen. */
let chosen = false;
let linkedScreen = Number(link().get('screen'));

const showSidebar = sidebar(select);
const showQuestions = questions((id, control) => {
  if (control) takeControl(id);
  wantsTimeline = false;
  select(id);
});

/** @param {string} id */
function select(id) {
  [selected, chosen, linkedScreen] = [id, id !== '', 0];
  render();
}

function choose() {
  const live = sessions.filter(session => !session.ended), current = sessions.find(session => session.id === selected);
  const linked = sessions.find(session => linkedScreen && session.screen === linkedScreen);
  if (linked) {
    [selected, chosen, linkedScreen] = [linked.id, true, 0];
  } else if (chosen ? !current && !recorded.some(session => session.id === selected) : !current?.screen) {
    [selected, chosen] = [(live.find(session => session.screen) ?? live[0])?.id ?? '', false];
  } else if (!chosen && current?.ended && current.control === 'agent') {
    selected = live.find(session => session.screen)?.id ?? selected;
  }
}

function render() {
  choose();
  const live = sessions.find(session => session.id === selected), session = live ?? recorded.find(past => past.id === selected);
  const onTimeline = wantsTimeline || !live;
  showSidebar(sessions, recorded.filter(past => !sessions.some(({ id }) => id === past.id)).slice(0, maxPast), selected);
  showQuestions(sessions);
  showScreen(onTimeline ? undefined : live);
  byId('empty').hidden = Boolean(session);
  byId('session').hidden = !session;
  if (!session) return;

  setText(byId('title'), session.title);
  setText(byId('facts'), live ? facts(live) : `Started ${age(session)} ago · ended`);
  byId('live').hidden = onTimeline;
  byId('timeline').hidden = !onTimeline;
  byId('show-live').ariaPressed = String(!onTimeline);
  byId('show-timeline').ariaPressed = String(onTimeline);
  byId('show-live', HTMLButtonElement).disabled = !live;
  byId('end').hidden = !live || live.ended;
  byId('close').hidden = !live?.ended;
  if (onTimeline) showTimeline(session, live?.recorded ?? 0);
}

/** @param {keyof typeof notices} [why] the page cannot show the computer */
function showNotice(why) {
  const notice = byId('notice');
  notice.hidden = !why;
  byId('app').hidden = byId('upload').hidden = Boolean(why);
  setText(byId('connection'), why ? 'Not connected' : 'Connected');
  if (!why) return;
  notices[why].forEach((text, i) => setText(notice.children[i], text));
  sessions = [];
  render();
}

async function loadRecorded() {
  recorded = (await request('/api/timelines').then(r => r.json(), error => {
    tellUnreadable(error);
    return recorded;
  })) ?? [];
  render();
}

connect(update => {
  handleClipboard(update);
  if (update.hello) loadRecorded();
  if (!update.sessions) return;
  const now = update.sessions, gone = sessions.filter(old => old.recorded > 0 && !now.some(({ id }) => id === old.id));
  recorded = [...gone, ...recorded.filter(past => !gone.some(({ id }) => id === past.id))];
  sessions = now;
  showNotice();
  render();
}, showNotice);

/** @param {boolean} timeline */
function switchView(timeline) {
  wantsTimeline = timeline;
  select(selected);
}

byId('show-live').onclick = () => switchView(false);
byId('show-timeline').onclick = () => switchView(true);
byId('close').onclick = () => {
  sessions = sessions.filter(session => session.id !== selected);
  select('');
  loadRecorded();
};

const confirmEnd = byId('confirm-end', HTMLDialogElement);
byId('end').onclick = () => {
  const id = selected;
  confirmEnd.returnValue = '';
  confirmEnd.onclose = () => confirmEnd.returnValue && request(`/api/sessions/${id}/end`, '').then(() => {
    sessions = sessions.filter(session => session.id !== id);
    select('');
    loadRecorded();
  }, toast);
  confirmEnd.showModal();
};

const themes = ['auto', 'light', 'dark'];
/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.dataset.theme = remembered('theme', theme);
  setText(byId('theme'), `Theme: ${theme}`);
  byId('theme').onclick = () => setTheme(themes[(themes.indexOf(theme) + 1) % themes.length]);
}
setTheme(remembered('theme') || 'auto');

addEventListener('hashchange', () => {
  linkedScreen = Number(link().get('screen'));
  render();
});
document.addEventListener('visibilitychange', render);
setInterval(render, 20_000); // ages
