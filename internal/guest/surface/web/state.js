// Reads and sets what input may change of an element.

/**
 * @typedef {{gone?: boolean, hidden?: boolean, checked?: string | null, selected?: string | null, expanded?: boolean,
 *   focused?: boolean, value?: string, options?: string[] | null}} State
 * @this {Element | Text}
 * @param {number} [value] for a slider of the browser's own to take first
 * @returns {State}
 */
function state(value) { // eslint-disable-line no-unused-vars
  const shown = this instanceof Element ? this : this.parentElement;
  if (!shown?.isConnected) return { gone: true };
  const inner = shown.matches('input, select, textarea, [role]') ? null : shown.querySelector('input[role=combobox], input[type=range]');
  const element = (shown instanceof HTMLLabelElement && shown.control) || inner || shown;
  const input = element instanceof HTMLInputElement ? element : undefined, select = element instanceof HTMLSelectElement ? element : undefined;

  if (typeof value === 'number' && input?.type === 'range') {
    input.value = String(value);
    for (const name of ['input', 'change']) input.dispatchEvent(new Event(name, { bubbles: true, composed: name === 'input' }));
  }

  /** A drop-down of the page's making may show its choice anywhere around the element that has the role. */
  function choice() {
    let outer = element;
    for (let next; (next = above(outer)) && next !== document.body; outer = next) {
      if (next.querySelectorAll('[role=combobox], select').length > 1 || next.getBoundingClientRect().height > 120) break;
    }
    return tidy(`${input?.value ?? ''} ${seenText(outer, part => !part.matches('[role=listbox], [role=option], label'))}`);
  }

  function read() {
    if (select) return [...select.selectedOptions].map(option => option.label).join('\n');
    if (element.matches('[role=combobox]')) return choice();
    return input?.type === 'password' ? '' : input?.value ?? element.getAttribute('aria-valuenow') ?? '';
  }

  // A click may also hand the keyboard to a field that it brings up, such as one in a pop-up.
  const keyboard = focused(), { aimed } = /** @type {{aimed?: Aimed}} */ (globalThis);
  const usable = [...select?.options ?? []].filter(option => !option.matches(':disabled') && getComputedStyle(option).display !== 'none');
  const ticked = input && /checkbox|radio/.test(input.type) ? input.indeterminate ? 'mixed' : String(input.checked) : null;
  return {
    hidden: !shown.checkVisibility({ visibilityProperty: true }),
    checked: ticked ?? element.getAttribute('aria-checked'),
    selected: element instanceof HTMLOptionElement ? String(element.selected) : element.getAttribute('aria-selected'),
    expanded: element.matches('select:open, [aria-expanded=true]') || (element.matches('[role^=menuitem]') && openMenus() > (aimed?.menus ?? Infinity)),
    focused: keyboard === element || isWithin(keyboard, shown) || (keyboard !== aimed?.focused && !aimed?.fields.some(other => other === keyboard)),
    value: read(),
    options: select && !select.multiple && select.size <= 1 ? usable.map(option => option.label) : null,
  };
}
