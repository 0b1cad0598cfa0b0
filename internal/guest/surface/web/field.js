// Describes the field that has the keyboard, and reads and edits it later.

/**
 * @typedef {'exact' | 'unplaced' | 'rendered' | 'partial' | 'chosen'} Fidelity
 * @typedef {{before: string, selected?: string, after?: string, fidelity: Fidelity, password?: boolean, gone?: boolean}} Content
 * @typedef {'outside' | 'none' | 'unknown' | 'line' | 'lines' | 'code' | 'terminal'} Kind
 * @typedef {{kind: Kind, autocomplete?: string, id?: number, content?: Content, input?: string, limit?: number, box?: boolean, readOnly?: boolean, plain?: boolean}} Field
 * @typedef {{id: number, field: HTMLInputElement, shown: HTMLElement, code: boolean, trail: Trail}} Entry shown is what draws the field's text
 */

/**
 * @param {'describe' | 'read' | 'select' | 'put'} step
 * @param {number} id @param {number | string} first @param {number} second
 * @returns {Field | Content | boolean | null} null if the keyboard is in another frame, or the field is not known
 */
function field(step, id, first, second) { // eslint-disable-line no-unused-vars
  const world = /** @type {{fields?: Entry[]}} */ (globalThis), known = world.fields ??= [];
  const takeNoText = /^(button|submit|reset|image|checkbox|radio|file|color|range)$/, inParts = /date|time|month|week/;
  const mostRead = 100_000, nearCursor = 4000;

  /** @param {Element} element */
  const isMonospaced = element => /mono|courier|consol|menlo/i.test(getComputedStyle(element).fontFamily);

  /** @param {HTMLInputElement} element */
  const isDotted = element => element.type === 'password' ||
    (/password/i.test(element.getAttribute('autocomplete') ?? '') && !element.matches('[role=combobox]')) ||
    getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';

  /** @param {HTMLElement} element */
  const isOutOfSight = element => element.offsetWidth < 12 || !isSeen(element);

  /** Returns the text that is drawn below a node. @param {Node} node @param {string} [without] a placeholder or widgets @returns {string} */
  function rendering(node, without = '[contenteditable=false], [aria-hidden=true]') {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (node.matches(`${without}, script, style, textarea`)) return '';
    const text = [...below(node)].map(child => rendering(child, without)).join('');
    return node.matches('div, p, li, pre, tr, h1, h2, h3, h4, h5, h6, br') && !text.endsWith('\n') ? text + '\n' : text;
  }

  /** @param {string} text @param {string} selected @param {Fidelity} fidelity @returns {Content} */
  function around(text, selected, fidelity) {
    const at = selected ? text.indexOf(selected) : -1;
    if (selected && selected.replace(/\s/g, '') === text.replace(/\s/g, '')) return { before: '', selected: text, fidelity };
    if (at < 0) return { before: text, fidelity: selected && fidelity === 'rendered' ? 'partial' : fidelity };
    return { before: text.slice(0, at), selected, after: text.slice(at + selected.length), fidelity };
  }

  /** @param {Entry} entry @returns {Content} */
  function text({ field: element, shown, code }) {
    if (element instanceof HTMLSelectElement) return { before: element.selectedOptions[0]?.label ?? '', fidelity: 'chosen' };
    if (code) return { before: rendering(shown, shown === element ? undefined : 'canvas').trim().slice(-mostRead), fidelity: 'partial' };
    if (shown !== element) return { before: rendering(shown, '[aria-hidden=true], button').trim(), fidelity: 'partial' };
    const selection = element === focused() ? String(getSelection()) : '';
    if (element.isContentEditable) return around(rendering(element).replace(/\n$/, '').slice(-mostRead), selection, 'rendered');
    const { value, selectionStart: start, selectionEnd: end } = element;
    if (inParts.test(element.type)) return { before: value, fidelity: 'chosen' };
    if (start === null || end === null) return around(value, selection, 'unplaced');
    if (value.length > mostRead) return { before: value.slice(Math.max(0, start - nearCursor), start), fidelity: 'partial' };
    return { before: value.slice(0, start), selected: value.slice(start, end), after: value.slice(end), fidelity: 'exact' };
  }

  /** @param {Entry} entry @returns {Content} */
  function content(entry) {
    const { before, selected = '', after = '', fidelity } = text(entry), password = entry.shown === entry.field && isDotted(entry.field);
    const hide = (/** @type {string} */ part) => password ? '•'.repeat([...part].length) : part;
    return { before: hide(before), selected: hide(selected), after: hide(after), fidelity, password, gone: !entry.shown.checkVisibility() };
  }

  /** Tells whether a field is one of three or more small ones side by side, as for a code or a date. @param {HTMLInputElement} element */
  function isBox(element) {
    if (element.localName !== 'input' || element.offsetWidth > 100) return false;
    let outer = above(element);
    for (let level = 0; level < 3 && outer?.querySelectorAll('input').length === 1; level++) outer = above(outer);
    const beside = [...outer?.querySelectorAll('input') ?? []].filter(other =>
      other.offsetWidth > 12 && other.offsetWidth <= 100 && Math.abs(other.getBoundingClientRect().y - element.getBoundingClientRect().y) < 4);
    return beside.length >= 3;
  }

  /** Web terminals and code editors take their keys through a field that stays out of sight. @param {HTMLInputElement} element @returns {[Kind, HTMLElement?]} */
  function behind(element) {
    if (element.closest('[aria-label^=terminal i], .terminal')) return ['terminal'];
    let shown = element.parentElement;
    while (shown && (shown.offsetWidth < 50 || shown.offsetHeight < 12)) shown = shown.parentElement;
    const inner = shown && shown !== document.body ? [...shown.querySelectorAll('div, pre, span')].slice(0, 200) : [];
    return shown && inner.some(isMonospaced) ? ['code', shown] : ['unknown'];
  }

  /** Returns how an element takes keys and, if that can be read, what draws its text. @param {HTMLInputElement} element @returns {[Kind, HTMLElement?]} */
  function classify(element) {
    if (element.localName === 'select') return ['line', element];
    if (element.localName === 'input') {
      if (takeNoText.test(element.type)) return ['none'];
      return [isDotted(element) || isOutOfSight(element) ? 'unknown' : 'line', element];
    }
    if (element.localName === 'textarea' || (/** @type {{editContext?: unknown}} */ (element).editContext && !element.isContentEditable)) {
      return isOutOfSight(element) || element.localName !== 'textarea' || !element.offsetHeight ? behind(element) : [isDotted(element) ? 'unknown' : 'lines', element];
    }
    // A date may be made of parts, each of which passes the keyboard on.
    const parts = element.closest('[role=group]');
    if (parts instanceof HTMLElement && (element.matches('[role=spinbutton]') || element.querySelector('[role=spinbutton]'))) return ['line', parts];
    if (element.isContentEditable) {
      if (isOutOfSight(element)) return ['unknown'];
      return [isMonospaced(element) && getComputedStyle(element).whiteSpace !== 'normal' ? 'code' : 'lines', element];
    }
    // The host of a closed shadow root stands in for whatever has the keyboard there.
    const standsIn = element !== document.body && element.tabIndex < 0 && !element.hasAttribute('tabindex') && element.scrollHeight <= element.clientHeight;
    return [standsIn || element.matches('embed, object, [role=textbox]') ? 'unknown' : 'none'];
  }

  function describe() {
    const element = /** @type {HTMLInputElement | null} */ (focused());
    if (!document.hasFocus()) return window === top ? { kind: /** @type {Kind} */ ('outside') } : null;
    if (element?.matches('iframe, frame')) return null;
    if (!element) return { kind: /** @type {Kind} */ ('none') };
    const autocomplete = element.getAttribute('autocomplete') ?? '', [kind, shown] = classify(element);
    if (!shown) return { kind, autocomplete };
    let entry = known.find(other => other.shown === shown);
    if (!entry) known.push(entry = { id: (known.at(-1)?.id ?? 0) + 1, field: element, shown, code: kind === 'code', trail: trailOf(element) });
    if (known.length > 200) known.shift();
    const input = inParts.test(element.type ?? '') ? element.type : undefined;
    const limit = Math.max(element.maxLength ?? 0, 0), readOnly = element.matches('[readonly], [aria-readonly=true]');
    const plain = shown === element && !input && element.matches('input, textarea');
    return { kind, autocomplete, id: entry.id, content: content(entry), input, limit, box: isBox(element), readOnly, plain };
  }

  /** Moves an entry to the field that the page has drawn in place of its own. @param {Entry} entry */
  function follow(entry) {
    const old = entry.field, heir = old.isConnected || entry.shown !== old ? undefined : heirOf(entry.trail);
    const names = (/** @type {Element} */ element) => ['id', 'name', 'aria-label', 'placeholder'].map(name => element.getAttribute(name) ?? '').join('');
    // The editors of a grid's cells come and go in one place, and have no names of their own.
    if (heir?.localName !== old.localName || !names(old) || names(heir) !== names(old) || heir.closest('[role=grid], [role=treegrid]')) return;
    entry.field = entry.shown = /** @type {HTMLInputElement} */ (heir);
    entry.trail = trailOf(heir);
  }

  if (step === 'describe') return describe();
  const entry = known.find(other => other.id === id);
  if (!entry) return null;
  follow(entry);
  if (step === 'read') return content(entry);
  if (step === 'select') {
    const units = (/** @type {number} */ count) => [...entry.field.value].slice(0, count).join('').length;
    entry.field.setSelectionRange(units(Number(first)), units(second));
    return true;
  }
  if (focused() !== entry.field) return null;
  // An editor takes what is pasted as it is. This event leaves the clipboard alone.
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', String(first));
  // A list of no addresses keeps an editor from asking the person for leave to search the clipboard for files.
  if (entry.shown !== entry.field) clipboardData.setData('text/uri-list', '#');
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!entry.code || entry.field.dispatchEvent(paste)) document.execCommand('insertText', false, String(first));
  return true;
}
