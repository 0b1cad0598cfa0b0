// Runs in the daemon's own world of a page.

/**
 * Describes what has the keyboard, or returns null if that is in one of the document's frames.
 * @returns {{kind: 'outside' | 'unknown' | 'line' | 'lines' | 'terminal', autocomplete?: string} | null}
 */
function focusedField() { // eslint-disable-line no-unused-vars
  if (!document.hasFocus()) return { kind: 'outside' };
  /** @param {Element} outer */
  const within = outer => (outer.shadowRoot ?? /** @type {HTMLIFrameElement} */ (outer).contentDocument)?.activeElement;
  let element = document.activeElement;
  for (let inner; element && (inner = within(element));) element = inner;
  if (!element || element.localName === 'iframe') return null;

  const field = /** @type {HTMLInputElement} */ (element);
  const autocomplete = field.getAttribute('autocomplete') ?? '';
  const dotted = getComputedStyle(field).getPropertyValue('-webkit-text-security') !== 'none';
  if (field.type === 'password' || /password/i.test(autocomplete) || dotted) return { kind: 'unknown', autocomplete };
  // Web terminals and code editors take their keys, passwords too, through a field that stays out of sight.
  // Only what a terminal calls itself tells the two apart.
  if (field.offsetWidth < 12 || !field.checkVisibility({ opacityProperty: true })) {
    return { kind: field.closest('[aria-label^=terminal i], .terminal') ? 'terminal' : 'unknown', autocomplete };
  }
  if (field.localName === 'input') return { kind: 'line', autocomplete };
  return { kind: field.localName === 'textarea' || field.isContentEditable ? 'lines' : 'unknown', autocomplete };
}
