// What a restricted computer may reach, and what it has been refused.
import { byId, keyedList, make, setText } from './dom.js';

/** @import {Network, Refused} from './server.js' */

const showRefused = keyedList(byId('refused'), (/** @type {Refused & {id: string}} */ first) => {
  const facts = make('small'), fix = make('code');
  return {
    element: make('li', {}, make('strong', {}, first.target), facts, fix),
    update(refused) {
      const times = refused.count === 1 ? 'Once, at' : `${refused.count} times, last at`;
      setText(facts, `${times} ${new Date(refused.last).toLocaleTimeString()}; ${refused.reason.replace(/^(which|as) /, (_, word) => word === 'as' ? '' : 'it ')}`);
      setText(fix, refused.fix);
    },
  };
});

/** @param {Network} [network] */
export function showNetwork(network) {
  const refused = network?.refused ?? [];
  byId('network').hidden = !network?.rules;
  setText(byId('network'), refused.length ? `Network: ${refused.length} refused` : 'Network: restricted');
  setText(byId('rules'), network?.rules ?? '');
  byId('none-refused').hidden = refused.length > 0;
  showRefused(refused.map(one => ({ ...one, id: one.target })));
}

byId('network').onclick = () => byId('restriction', HTMLDialogElement).showModal();
