// Finds a point at which the pointer reaches an element and nothing else, and confirms that it did.

/**
 * @typedef {{kind: 'element' | 'child' | 'edge', tag?: string, id?: string, text?: string}} Cover
 * @typedef {'gone' | 'changed' | 'hidden' | 'disabled' | 'moving' | 'unreached'} Obstacle
 * @typedef {{obstacle?: Obstacle, cover?: Cover, x?: number, y?: number, box?: number[], far?: boolean}} Outcome x and y are shares of the box;
 *   far is whether they are only the way to it
 * @typedef {{own?: string, label: string, ticks: boolean, name: string, depth: number, row: (string | null)[] | null}} Print
 * @typedef {{element: Element, trail: Trail, focused: Element | null, fields: Element[], menus: number, heading?: number[], shared?: boolean,
 *   moved?: Promise<PointerEvent | undefined>}} Aimed fields are those that showed beside it, if it is one
 */

/**
 * @this {Element | Text}
 * @param {'prepare' | 'drop' | 'confirm'} step drop is prepare with a button down
 * @param {Print} print what it read when it was listed
 * @param {number} [onScreen] how much of the page's height is
 * @returns {Promise<Outcome>}
 */
async function aim(step, print, onScreen = Infinity) { // eslint-disable-line no-unused-vars
  const bottom = Math.min(innerHeight, onScreen);
  const world = /** @type {{aimed?: Aimed}} */ (globalThis), text = this instanceof Text ? this : undefined;
  const controls = `a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox], [role=radio], [role=switch],
    [role=treeitem], [role=menuitem], [role=option], [role=tab], [role=slider], [role=treeitem] [role=group]`;

  if (step !== 'confirm') {
    const start = text?.parentElement ?? this;
    if (!(start instanceof Element) || !start.isConnected) return { obstacle: 'gone' };
    const last = world.aimed, from = last?.element.getBoundingClientRect(), to = start.getBoundingClientRect();
    const heading = step === 'drop' && from ? last?.element === start ? last.heading : [to.x - from.x, to.y - from.y].map(by => Math.sign(Math.trunc(by / 16))) : undefined;
    const typed = ':is(input, textarea):read-write';
    const fields = start.matches(typed) ? [...document.querySelectorAll(typed)].filter(other => other.checkVisibility({ visibilityProperty: true })) : [];
    world.aimed = { element: start, trail: trailOf(start), focused: focused(), fields, menus: start.matches('[role^=menuitem]') ? openMenus() : Infinity, heading };
  }
  const aimed = /** @type {Aimed} */ (world.aimed);

  /** Tells whether an element surely stands for the listed item. If not, that is for the daemon to judge. @param {Element} element */
  function isAsListed(element) {
    const bare = (/** @type {string} */ words) => (print.ticks ? words.replace(/\d/g, '') : words).replace(/\s/g, '');
    const value = element.matches('input:is([type=button], [type=submit], [type=reset])') ? ['value'] : [];
    const label = ['aria-label', 'title', 'placeholder', 'alt', ...value].map(name => element.getAttribute(name) ?? '').join('') +
      (element.querySelector('img')?.alt ?? '');
    if (bare(label) !== bare(print.label)) return false;
    if (print.own === undefined) {
      if (!bare(print.name).includes(bare(labelOf(element)))) return false;
    } else if (bare([...textsIn(text ?? element)].map(piece => piece.data).join('')) !== bare(print.own)) return false;
    let row = /** @type {Element | null} */ (element);
    for (let level = 0; level < print.depth; level++) row &&= above(row);
    const pieces = row && textsIn(row);
    return (print.row ?? []).every(piece => {
      const now = pieces?.next().value?.data;
      return piece === null || now?.replace(/\s/g, '') === piece.replace(/\s/g, '');
    });
  }

  /** Tells whether the element is there, or has just been drawn anew in the same place. */
  function lives() {
    if (aimed.element.isConnected) return true;
    const heir = heirOf(aimed.trail);
    if (text || heir?.localName !== aimed.element.localName || !isAsListed(heir)) return false;
    aimed.element = heir;
    return true;
  }

  function measured() {
    if (!text) return aimed.element;
    const range = document.createRange();
    range.selectNodeContents(text);
    return range;
  }
  const bounds = () => lives() ? measured().getBoundingClientRect() : new DOMRect();

  /**
   * Returns what would take a click there instead of the element.
   * @param {number} x @param {number} y @returns {Cover | undefined}
   */
  function coverAt(x, y) {
    const { element } = aimed, root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const hit = root.elementFromPoint(x, y);
    if (!hit) return { kind: 'edge' };
    // Text that is slotted into a shadow root is hit as its host.
    if (root instanceof ShadowRoot && hit === root.host && element.querySelector('slot')) return undefined;
    const label = hit.closest('label'), owner = label?.control === element ? label : element;
    if (!isWithin(hit, owner)) {
      return { kind: 'element', tag: hit.localName, id: hit.id, text: tidy(hit.getAttribute('aria-label') ?? hit.textContent).slice(0, 400) };
    }
    // A link in a label or a button in a row would take the click for itself.
    const control = hit.closest(controls);
    if (!control || control === element || !owner.contains(control) || (owner === label && control === label.control)) return undefined;
    return aimed.shared && speaksFor(control, owner) ? undefined : { kind: 'child', tag: control.localName };
  }

  /** Tells whether a control inside an element does what a click on the element is meant to. @param {Element} control @param {Element} owner */
  function speaksFor(control, owner) {
    if (owner.matches('label')) return false;
    if (owner.matches('[role=checkbox], [role=radio], [role=switch], [role=slider]')) return control.matches('input');
    return owner.matches('h1, h2, h3, h4, h5, h6, [role=combobox], [role=listbox], [role=textbox], [contenteditable]') ||
      control.matches('[role=combobox], textarea') || readsAlike(control, owner);
  }

  /** Two that have no text are told apart by their labels. @param {Element} control @param {Element} owner */
  function readsAlike(control, owner) {
    const [inner, outer] = [control, owner].map(element => tidy(element.textContent) || labelOf(element) || element.getAttribute('title'));
    return tidy(control.textContent) === tidy(owner.textContent) && (!inner || !outer || inner === outer);
  }

  if (step === 'confirm') {
    const event = await aimed.moved;
    if (!lives()) return { obstacle: 'gone' };
    if (!event) return { obstacle: 'unreached' };
    const box = bounds(), cover = coverAt(event.clientX, event.clientY);
    const obstacle = cover || isAsListed(aimed.element) ? undefined : 'changed';
    return { obstacle, cover, x: (event.clientX - box.x) / box.width, y: (event.clientY - box.y) / box.height };
  }

  /** Yields the points to try in a box: its middle, the middle of its first and last lines and ends, and then all over it.
   * @param {number} width @param {number} height @returns {Generator<[number, number]>} */
  function* pointsIn(width, height) {
    const { element } = aimed, edge = Math.min(7, width / 2), line = Math.min(10, height / 2);
    if (element instanceof HTMLInputElement && /date|time|month|week/.test(element.type)) yield [10, height / 2]; // its first part
    const part = element.matches('[role=group]') && element.querySelector('[role=spinbutton]')?.getBoundingClientRect();
    if (part) yield [part.x + part.width / 2 - bounds().x, height / 2];
    // A list gives a dragged row the place of another only once it is past that one's middle.
    if (aimed.heading) yield [width / 2 + aimed.heading[0] * Math.min(5, width / 8), height / 2 + aimed.heading[1] * Math.min(5, height / 8)];
    yield [width / 2, height / 2];
    for (const y of [height / 2, line, height - line]) for (const x of [width / 2, width / 5, width * .8, edge, width - edge]) yield [x, y];
    for (let row = .5; row < 7; row++) for (let column = .5; column < 11; column++) yield [width * column / 11, height * row / 7];
  }

  /** Returns a free point, or what covers the middle. @returns {Outcome} */
  function search() {
    const box = bounds();
    /** @type {Cover | undefined} */
    let cover;
    for (const part of [...measured().getClientRects()].filter(r => r.width && r.height).slice(0, 4)) {
      const [left, upper] = [Math.max(part.left, 0), Math.max(part.top, 0)];
      const [width, height] = [Math.min(part.right, innerWidth) - left, Math.min(part.bottom, bottom) - upper];
      if (width <= 0 || height <= 0) continue;
      for (const [across, down] of pointsIn(width, height)) {
        // The pointer lands on whole pixels, so the point needs some room.
        const [x, y] = [left + across, upper + down], room = Math.min(1.5, width / 4, height / 4);
        const found = coverAt(x, y) ?? coverAt(x - room, y - room) ?? coverAt(x + room, y + room);
        if (!found) return { x: (x - box.x) / box.width, y: (y - box.y) / box.height, box: [box.x, box.y, box.width, box.height] };
        cover ??= found;
      }
    }
    return cover ? { cover } : { obstacle: 'hidden' };
  }

  /** In a list or an editor, a point of its own goes before one on a control inside. */
  function freePoint() {
    aimed.shared = true;
    const shared = search();
    if (shared.x === undefined || !aimed.element.matches('[role=listbox], [role=textbox], [contenteditable]')) return shared;
    aimed.shared = false;
    const own = search();
    aimed.shared = own.x === undefined;
    return aimed.shared ? shared : own;
  }

  async function awaitStill() {
    for (const end = Date.now() + 2000; Date.now() < end;) {
      const before = JSON.stringify(bounds());
      await nextFrame();
      const sliding = document.getAnimations().some(a => a.pending && a.effect instanceof KeyframeEffect && a.effect.target?.contains(aimed.element));
      if (before === JSON.stringify(bounds()) && !sliding) return true;
    }
    return false;
  }

  /** Scrolls the element into view, and clear of headers and columns that stick to the edges. @param {boolean} cut */
  function reveal(cut) {
    const scroll = (/** @type {ScrollLogicalPosition} */ block, /** @type {ScrollLogicalPosition} */ inline) => {
      aimed.element.scrollIntoView({ block, inline, behavior: 'instant' });
      return freePoint().x !== undefined;
    };
    // A frame cannot see whether its parent shows it, and "nearest" moves nothing that is in view already.
    if (!cut && freePoint().x !== undefined) return window === top || scroll('nearest', 'nearest');
    const ways = /** @type {const} */ (['center', 'end', 'start']);
    return ways.some(block => ways.some(inline => scroll(block, inline))) || scroll('center', 'center');
  }

  const disabled = () => aimed.element.matches(':disabled, [aria-disabled=true]') ||
    (aimed.element instanceof HTMLLabelElement && aimed.element.control?.matches(':disabled'));
  for (const end = Date.now() + 1200; lives() && disabled() && Date.now() < end;) await nextFrame();
  if (disabled()) return { obstacle: 'disabled' };

  const box = bounds();
  if (!box.width || !box.height) return { obstacle: lives() ? 'hidden' : 'gone' };
  reveal((box.top < 0 || box.bottom > bottom) && box.height < bottom);
  if (!await awaitStill()) return { obstacle: 'moving' };
  if (!lives()) return { obstacle: 'gone' };
  aimed.moved = new Promise(done => {
    addEventListener('pointermove', event => event.isTrusted && done(event), { capture: true, signal: AbortSignal.timeout(600) });
    setTimeout(done, 600);
  });
  const point = freePoint(), { x, y, box: now } = point;
  if (!aimed.heading || !now || x === undefined || y === undefined || (now[0] === box.x && now[1] === box.y)) return point;
  // A list that was scrolled makes room for what is dragged only as that comes near, and so moves the target.
  const short = 80, within = (/** @type {number} */ at, /** @type {number} */ most) => Math.max(10, Math.min(at, most - 10));
  const [left, upper] = [within(now[0] + x * now[2] - aimed.heading[0] * short, innerWidth), within(now[1] + y * now[3] - aimed.heading[1] * short, bottom)];
  return { x: (left - now[0]) / now[2], y: (upper - now[1]) / now[3], box: now, far: true };
}
