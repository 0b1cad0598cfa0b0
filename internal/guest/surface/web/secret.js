// Enters a secret in a field that field.js has numbered.

/** Moves the entry to any field that the page has drawn in place of its own. @param {number} id */
function readAnew(id) { field('read', id, 0, 0); }

/**
 * @param {'origin' | 'receive' | 'keeps'} step
 * @param {number} id @param {string} from @param {string} text @param {'cursor' | 'end' | 'all'} where
 * @returns {Promise<string | boolean | null>} null if the field is not known
 */
async function secret(step, id, from, text, where) { // eslint-disable-line no-unused-vars
  const entry = /** @type {{fields?: (Entry & {left?: string})[]}} */ (globalThis).fields?.find(other => other.id === id);
  if (!entry) return null;
  if (step === 'keeps') readAnew(id);
  const { field } = entry, root = field.getRootNode(), dots = '-webkit-text-security';
  // The document's own, which is its parent's in a blank frame and "null" in a sandboxed one.
  if (step === 'origin') return self.origin;
  if (step === 'keeps') return !field.checkVisibility() || same(field.value, entry.left ?? '');
  if (self.origin !== from) return null;

  /** A page may group the digits of a code as it likes. @param {string} held @param {string} meant */
  function same(held, meant) { return held === meant || /^\d+$/.test(meant) && held.replace(/[\s_-]/g, '') === meant; }

  const hasKeyboard = () => document.hasFocus() && focused() === field && field.isConnected;

  /** Many forms wake their button at a key, and the boxes of a code may read nothing else. @param {string} type */
  function press(type) {
    const one = [...text].length === 1, keyCode = one && /\w/.test(text) ? text.toUpperCase().charCodeAt(0) : 0;
    const key = { key: one ? text : 'Unidentified', keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
    return field.dispatchEvent(new KeyboardEvent(type, key)) || !one;
  }

  /** Lasts until the field is emptied. @param {HTMLInputElement} holder */
  function showDots(holder) {
    const emptied = new AbortController();
    holder.style.setProperty(dots, 'disc', 'important');
    holder.addEventListener('input', () => {
      if (holder.value) return;
      holder.style.removeProperty(dots);
      emptied.abort();
    }, { signal: emptied.signal });
  }

  /** A button that shows the password may put a new field in place of this one. */
  function dotHeirs() {
    for (const other of /** @type {Document} */ (root).querySelectorAll('input')) {
      if (other.value === text && !other.style.getPropertyValue(dots)) showDots(other);
    }
  }

  if (!hasKeyboard()) return 'unfocused';
  if (where === 'all') field.select();
  if (where === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
  const held = where === 'all' ? '' : field.value;
  const start = field.selectionStart ?? held.length, end = field.selectionEnd ?? held.length;
  const meant = held.slice(0, start) + text + held.slice(end);
  const letThrough = press('keydown');
  if (letThrough && !hasKeyboard()) return 'unfocused';
  let arrived = '';
  const noteArrival = () => { arrived = field.value; };
  addEventListener('input', noteArrival, true);
  // No code of the page has run since that check.
  if (letThrough) document.execCommand('insertText', false, text);
  removeEventListener('input', noteArrival, true);
  showDots(field);
  if (text.length > 1) new MutationObserver(dotHeirs).observe(root, { childList: true, subtree: true });
  press('keyup');
  await Promise.resolve(); // for a framework that draws in a microtask
  entry.left = meant;
  // A page may send a code as soon as it is whole, and empty the field.
  const sent = arrived === meant && /^\d{4,}$/.test(meant) && !field.value;
  return sent || same(field.value, meant) ? 'taken' : 'altered';
}
