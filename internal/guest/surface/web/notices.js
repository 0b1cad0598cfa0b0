// Collects what a document tells its reader in passing: alerts, toasts, modal dialogs and validation messages.

/** @typedef {{kind: 'alert' | 'modal' | 'rejected' | 'undropped', name?: string, text?: string, at: number, prompted: boolean}} Notice */

function collectNotices() { // eslint-disable-line no-unused-vars
  const live = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]';
  const named = '[class*=toast i], [id*=toast i], [class*=snackbar i], [id*=snackbar i], [class*=notice i], [class*=notification i]';
  const modal = 'dialog, [role=alertdialog], [role=dialog]';
  const watched = `${live}, ${named}, ${modal}`;
  const longest = 300, runGap = 2500, echo = 5000;

  /** @type {Set<Element>} */
  const regions = new Set();
  /** @type {Notice[]} */
  let notices = [];
  /** The lines and dialogs that showed at the last look. @type {Set<string | Element>} */
  let showing = new Set();
  /** A region's run of changes: its last, how many came with no input before them, and how many of those came before the last input.
   * @type {WeakMap<Element, {last: number, unprompted: number, earlier: number}>} */
  const runs = new WeakMap();
  /** The fields that were marked invalid, and those that the browser found so. @type {Map<Element, 'marked' | 'found' | 'submitted'>} */
  const invalid = new Map();
  let input = -Infinity, submitting = false, changed = 0, timer = 0;
  /** @type {EventTarget | undefined} */
  let typedIn;

  /** @param {Omit<Notice, 'at' | 'prompted'>} notice */
  function add(notice) {
    const same = (/** @type {Notice} */ other) => other.kind === notice.kind && other.name === notice.name && blur(other.text) === blur(notice.text);
    notices = [...notices.filter(other => !same(other)).slice(-7), { ...notice, at: performance.now(), prompted: performance.now() - input < echo }];
  }

  /** @param {string | undefined} text */
  const blur = text => text?.replace(/\d+/g, '0').replace(/s\b/g, '');

  /** A toast need not say what it is, but then is called so and floats. @param {Element} element */
  function isToast(element) {
    if (!/(toast|snackbar|notice|notification)s?(\b|_)/i.test(`${element.id} ${element.getAttribute('class')}`)) return false;
    if (/\b(toast|snackbar)(\s|$)/i.test(`${element.id} ${element.getAttribute('class')}`)) return true;
    for (let outer = /** @type {Element | null} */ (element); outer; outer = above(outer)) {
      if (getComputedStyle(outer).position === 'fixed') return outer.textContent.length <= 2 * longest;
    }
    return false;
  }

  /** Tells whether a region changes by itself, as a clock or a ticker does. @param {Element} region @param {boolean} onlyNumbers */
  function isAmbient(region, onlyNumbers) {
    const now = performance.now(), last = runs.get(region);
    const run = last && now - last.last < runGap ? last : { last: -Infinity, unprompted: 0, earlier: 0 };
    if (run.last > input) run.unprompted++;
    else run.earlier = run.unprompted;
    runs.set(region, { ...run, last: now });
    return onlyNumbers ? !region.matches('[role=alert]') || run.unprompted > 0 : run.earlier >= 3 || (input < 0 && run.unprompted > 0);
  }

  /** @param {Element} dialog */
  function isModal(dialog) {
    return dialog.matches(':modal, [role=alertdialog], [aria-modal=true]') && isSeen(dialog);
  }

  /** @param {boolean} [loading] whether what shows came with the document, and so is news only as an alert */
  function look(loading) {
    const before = showing, blurred = new Set([...before].map(line => typeof line === 'string' && blur(line)));
    showing = new Set();
    for (const region of regions) {
      if (!region.isConnected) {
        regions.delete(region);
      } else if (region.matches(modal)) {
        if (!isModal(region)) continue;
        const name = labelOf(region) || seenText(region.querySelector('h1, h2, h3, h4, h5, h6, [role=heading]') ?? region).split('\n')[0];
        if (!before.has(region) && !before.has(`dialog ${name}`)) add({ kind: 'modal', name });
        showing.add(region).add(`dialog ${name}`);
      } else if (region.textContent.length <= 8 * longest && !region.matches('[role=timer], [role=log], [role=marquee], [aria-live=off]') &&
          (region.matches(live) || isToast(region))) {
        const lines = seenText(region, inner => !inner.matches('button, [role=button], [role=listbox], [role=option]')).split('\n').filter(Boolean);
        const fresh = lines.filter(line => !before.has(line) && !showing.has(line)), text = fresh.join(' ');
        for (const line of lines) showing.add(line);
        if (!text || isAmbient(region, fresh.every(line => blurred.has(blur(line) ?? '')))) continue;
        if (text.length <= longest && (!loading || region.matches('[role=alert]'))) add({ kind: 'alert', text });
      }
    }
  }

  /** Looks soon, and again for as long as something may be fading in. */
  function lookSoon() {
    timer ||= setTimeout(() => {
      timer = 0;
      look();
      if (performance.now() - changed < 400) lookSoon();
    }, performance.now() - input < echo ? 40 : 400);
  }

  /** Words what the fields that were found invalid say now. Scripts also check a form as it is typed in, and show nothing. */
  function lookAtFields() {
    let bubble = false;
    for (const [element, how] of invalid) {
      const field = /** @type {HTMLInputElement} */ (element);
      if (how === 'marked' && field.getAttribute('aria-invalid') === 'true') {
        const messages = [...referenced(field, 'aria-errormessage'), ...referenced(field, 'aria-describedby')];
        const text = tidy(messages.map(message => seenText(message)).join(' '));
        notices = notices.filter(other => other.kind !== 'alert' || other.text !== text);
        if (text) add({ kind: 'rejected', name: labelOf(field), text });
      } else if (!bubble && field.validationMessage && (how === 'submitted' || (how === 'found' && field === focused() && field !== typedIn))) {
        bubble = true;
        add({ kind: 'rejected', name: labelOf(field) || field.placeholder || field.name, text: field.validationMessage });
      }
    }
    invalid.clear();
  }

  /** @param {string} name @param {(event: Event, target: Element) => void} handle */
  const on = (name, handle) => addEventListener(name, event => event.isTrusted && handle(event, /** @type {Element} */ (event.composedPath()[0])), true);
  for (const name of ['pointerdown', 'keydown']) {
    on(name, () => {
      if (timer && performance.now() - input > 100) look(); // what has changed by now is not this input's doing
      [input, submitting, typedIn] = [performance.now(), false, undefined];
    });
  }
  on('input', (_, target) => { typedIn = target; });
  on('click', (_, target) => { submitting = Boolean(target.closest?.('button, input')?.matches('form button:not([type=button], [type=reset]), [type=submit]')); });
  on('invalid', (_, target) => invalid.set(target, submitting ? 'submitted' : 'found'));

  /** The place of what is dragged, since some lists move it as it passes and accept no drop. @type {unknown[]} */
  let origin = [];
  const placeOf = (/** @type {Element} */ element) => [element.parentNode, element.previousElementSibling, element.textContent];
  on('dragstart', (_, target) => { origin = placeOf(target); });
  on('dragend', (event, target) => {
    const refused = /** @type {DragEvent} */ (event).dataTransfer?.dropEffect === 'none';
    if (refused && placeOf(target).every((part, i) => part === origin[i])) add({ kind: 'undropped' });
  });

  return {
    /** Takes in what has been added to the document. @param {Element | ShadowRoot} root */
    discover(root) {
      if (root instanceof Element && root.matches(watched)) regions.add(root);
      for (const element of root.querySelectorAll(watched)) if (regions.size < 200) regions.add(element);
    },
    /** @param {MutationRecord} [change] */
    noteChange(change) {
      const target = /** @type {Element} */ (change?.target);
      if (change?.attributeName === 'aria-invalid' && change.oldValue !== 'true') invalid.set(target, invalid.get(target) ?? 'marked');
      else if (change?.attributeName === 'role') this.discover(target);
      changed = performance.now();
      if (regions.size) lookSoon();
    },
    look,
    /** Returns the notices since the last call. Of those from before the time, only what input may have caused. @param {number} since */
    take(since) {
      look();
      lookAtFields();
      const taken = notices.filter(({ at, prompted }) => at >= since || (prompted && at > since - 30_000));
      notices = [];
      return taken;
    },
  };
}
