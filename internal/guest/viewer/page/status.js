// What the page says about its connection.
import { byId, setText } from './dom.js';

/** @import {Trouble} from './server.js' */

const notices = {
  key: ['This link’s key is missing or wrong', 'Open the whole link that your agent gave you, with the part after the #, or run “computer-mcp view”.'],
  down: ['The computer is not running', 'It starts when an agent next needs it, and this page then reconnects. “computer-mcp status” says more.'],
  frozen: ['The computer is not answering', 'It may be paused or overloaded. This page reconnects when it answers. “computer-mcp status” says more.'],
};

/** @param {Trouble} [why] the page cannot show the computer */
export function showNotice(why) {
  const notice = byId('notice');
  notice.hidden = !why;
  byId('app').hidden = byId('upload').hidden = Boolean(why);
  byId('stale').hidden = true;
  setText(byId('connection'), why ? 'Not connected' : 'Connected');
  if (why) notices[why].forEach((text, i) => setText(notice.children[i], text));
}

/** @param {boolean} silent whether the connection is open but nothing comes. The person keeps control meanwhile. */
export function showSilence(silent) {
  if (byId('app').hidden) return;
  byId('stale').hidden = !silent;
  setText(byId('connection'), silent ? 'Not answering' : 'Connected');
}
