// Agents' requests to the person. One is shown at a time, and stays until it is gone or the person picks another.
import { byId, keyedList, make, setText, toast } from './dom.js';
import { draftFor, saveDraft } from './drafts.js';
import { hasKeyboard } from './keyboard.js';
import { inOrder } from './keys.js';
import { notify } from './notify.js';
import { request } from './server.js';

/** @import {Question, Session} from './server.js' */
/** @typedef {Question & {session: Session}} Asked */
/** @typedef {(id: string, control: boolean) => void} GoTo */

/** How long a card that has just come into view takes no answer, since a click or key was meant for what was there. */
const readingTime = 1000;

/**
 * @param {Asked} asked
 * @param {boolean} replaces whether it takes the place of one that the same agent withdrew
 * @param {GoTo} goTo
 * @param {() => void} onRefused
 */
function card(asked, replaces, goTo, onRefused) {
  const { id, message, choices, session } = asked, draft = draftFor(asked);
  const text = make('input', { type: 'text', ariaLabel: 'Your answer', placeholder: 'Answer (not a password)', autocomplete: 'off', value: draft.text });
  const done = make('button', { className: 'primary' });
  const offered = (choices ?? []).map(choice => make('button', { type: 'button', onclick: () => answer(choice) }, choice));
  const take = make('button', { type: 'button', onclick: () => goTo(session.id, true) }, 'Take control');
  const changed = replaces || draft.inherited ? [make('strong', {}, 'The request has changed')] : [];
  const element = make('form', { className: 'question', tabIndex: -1 },
    make('h2', {}, `${session.title} needs you`, ...changed), make('p', {}, message), make('div', {}, ...offered, text, done, take));

  let timer = 0, answered = false;
  const arm = (/** @type {boolean} */ armed) => [...offered, done].forEach(button => (button.ariaDisabled = String(!armed)));
  function disarm() {
    arm(false);
    clearTimeout(timer);
    timer = setTimeout(arm, readingTime, true);
  }
  function answer(choice = '') {
    if (answered) return;
    if (done.ariaDisabled === 'true') return disarm(); // so that no run of clicks gets through
    const body = JSON.stringify({ choice, text: text.value.trim() });
    answered = true;
    arm(false);
    saveDraft(asked, '');
    // An answer hands the screen back, so it follows the keys.
    inOrder(() => void request(`/api/questions/${id}`, body).catch(error => {
      toast(error.cause ? error : 'The computer did not confirm your answer. If the request stays, answer it again.');
      answered = false;
      typed();
      disarm();
      onRefused();
    }));
  }
  function typed() {
    done.textContent = text.value ? 'Send' : 'Done';
    saveDraft(asked, text.value);
  }

  text.oninput = typed;
  element.onsubmit = event => {
    event.preventDefault();
    answer();
  };
  /** @param {MouseEvent} event which may be meant for the button, or the controlled screen, that was here before */
  function dropStray(event) {
    const repeated = event.detail > 1 && event.target instanceof HTMLButtonElement;
    if (!repeated && !(done.ariaDisabled === 'true' && hasKeyboard())) return;
    event.preventDefault();
    event.stopPropagation();
  }
  element.addEventListener('mousedown', dropStray, true);
  element.addEventListener('click', dropStray, true);
  typed();
  disarm();
  return { id, session: session.id, element, text, take, disarm, answered: () => answered };
}

/** @param {GoTo} goTo */
export function questions(goTo) {
  const place = byId('question');
  /** @type {Asked[]} */
  let open = [];
  /** @type {ReturnType<typeof card> | undefined} */
  let shown;

  const tabs = keyedList(byId('askers'), (/** @type {Asked} */ { id, session, message }) => {
    const element = make('button', { title: message, onclick: () => show(open.find(asked => asked.id === id)) }, session.title);
    return { element, update: () => void (element.ariaPressed = String(id === shown?.id)) };
  });

  /** @param {Asked | undefined} asked */
  function show(asked) {
    if (asked?.id !== shown?.id) replace(asked);
    if (shown) shown.take.hidden = !asked?.session.screen;
    // Once pressed, the button keeps its room, so that nothing moves under the pointer.
    shown?.take.classList.toggle('idle', asked?.session.control === 'you');
    tabs(open);
    byId('questions').hidden = !asked;
    byId('waiting').hidden = open.length < 2;
    setText(byId('waiting-count'), `${open.length} requests`);
  }

  /** @param {Asked | undefined} asked */
  function replace(asked) {
    const old = shown, hadFocus = old?.element.contains(document.activeElement), wasTyping = document.activeElement === old?.text;
    const reworded = Boolean(old && old.session === asked?.session.id && !old.answered() && !open.some(({ id }) => id === old.id));
    shown = asked && card(asked, reworded, goTo, recoverDraft);
    place.replaceChildren(...(shown ? [shown.element] : []));
    if (!hadFocus) return;
    if (!shown) return byId('title').focus();
    if (!(reworded && wasTyping)) return shown.element.focus();
    shown.text.focus();
    shown.text.setSelectionRange(old.text.selectionStart, old.text.selectionEnd);
  }

  /** An answer may have crossed a rewording, whose card is already here without its text. */
  function recoverDraft() {
    const asked = open.find(({ id }) => id === shown?.id);
    if (!asked || shown?.text.value || !draftFor(asked).text) return;
    replace(asked);
    show(asked);
  }

  document.addEventListener('visibilitychange', () => shown?.disarm());
  return {
    /** @param {Session[]} sessions */
    update(sessions) {
      const rank = (/** @type {Asked} */ { id }) => (open.findIndex(old => old.id === id) + 1) || open.length + 1;
      open = sessions.flatMap(session => (session.questions ?? []).map(question => ({ ...question, session }))).sort((a, b) => rank(a) - rank(b));
      show(open.find(({ id }) => id === shown?.id) ?? open.find(({ session }) => session.id === shown?.session) ?? open[0]);
      notify(open, asked => {
        goTo(asked.session.id, false);
        show(open.find(({ id }) => id === asked.id) ?? open[0]);
      });
    },
    /** @param {string} id a session that the person has picked. Its request, if it has one, comes to the front. */
    prefer(id) {
      const asked = open.find(({ session }) => session.id === id);
      if (asked && shown?.session !== id) show(asked);
    },
  };
}
