// Runs in the daemon's own world of a page, with the element or text to aim at as `this`.

/**
 * @typedef {{kind: 'element' | 'child' | 'edge', tag?: string, id?: string, text?: string}} Cover
 * @typedef {{obstacle?: 'gone' | 'hidden' | 'disabled' | 'moving' | 'unreached', cover?: Cover, x?: number, y?: number}} Outcome
 * @this {Element | Text}
 * @param {'prepare' | 'confirm'} step
 * @returns {Promise<Outcome>}
 */
async function aim(step) { // eslint-disable-line no-unused-vars
  const element = this instanceof Element ? this : this.parentElement;
  const world = /** @type {{moved?: Promise<PointerEvent | undefined>}} */ (globalThis);
  if (!element?.isConnected) return { obstacle: 'gone' };

  const measured = this instanceof Element ? this : document.createRange();
  if (measured instanceof Range) measured.selectNodeContents(this);
  const bounds = () => measured.getBoundingClientRect();

  /** @param {Node | null} node @returns {boolean} */
  const isOurs = node => Boolean(node) && (node === element || (node instanceof HTMLLabelElement && node.control === element) ||
    isOurs(node instanceof ShadowRoot ? node.host : /** @type {Element} */ (node).assignedSlot ?? node?.parentNode ?? null));

  /**
   * Returns what would take a click there instead of the element.
   * @param {number} x @param {number} y @returns {Cover | undefined}
   */
  function coverAt(x, y) {
    const root = /** @type {Document | ShadowRoot} */ (element?.getRootNode());
    const top = root.elementFromPoint(x, y);
    if (!top) return { kind: 'edge' };
    // Text that is slotted into a shadow root is hit as its host.
    const slotted = root instanceof ShadowRoot && top === root.host && element?.querySelector('slot');
    if (!slotted && !isOurs(top)) {
      const text = (top.getAttribute('aria-label') ?? top.textContent).replace(/\s+/g, ' ').trim().slice(0, 400);
      return { kind: 'element', tag: top.localName, id: top.id, text };
    }
    // A button inside a clickable row would take the click for itself.
    const control = top.closest('a[href], button, input, select, textarea');
    return control && control !== element && element?.contains(control) && !element.matches('label, h1, h2, h3, h4, h5, h6') &&
      control.textContent.trim() !== element.textContent.trim() ? { kind: 'child', tag: control.localName } : undefined;
  }

  if (step === 'confirm') {
    const event = await world.moved;
    if (!event) return { obstacle: 'unreached' };
    const box = bounds();
    return { cover: coverAt(event.clientX, event.clientY), x: (event.clientX - box.x) / box.width, y: (event.clientY - box.y) / box.height };
  }

  /** Returns a free point, as shares of the element's box, or what covers the middle. @returns {Outcome} */
  function freePoint() {
    const box = bounds(), inParts = element instanceof HTMLInputElement && /date|time|month|week/.test(element.type);
    /** @type {Cover | undefined} */
    let cover;
    for (const part of [...measured.getClientRects()].filter(r => r.width && r.height).slice(0, 4)) {
      const [left, top] = [Math.max(part.left, 0), Math.max(part.top, 0)];
      const [width, height] = [Math.min(part.right, innerWidth) - left, Math.min(part.bottom, innerHeight) - top];
      if (width <= 0 || height <= 0) continue;
      for (const [across, down] of [[inParts ? 10 / width : .5, .5], [.2, .5], [.8, .5], [.5, .2], [.5, .8], [.05, .1], [.95, .9]]) {
        const [x, y] = [left + across * width, top + down * height], found = coverAt(x, y);
        if (!found) return { x: (x - box.x) / box.width, y: (y - box.y) / box.height };
        cover ??= found;
      }
    }
    return cover ? { cover } : { obstacle: 'hidden' };
  }

  const nextFrame = () => new Promise(done => { requestAnimationFrame(done); setTimeout(done, 200); });
  async function awaitStill() {
    for (const end = Date.now() + 2000; Date.now() < end;) {
      const before = JSON.stringify(bounds());
      await nextFrame();
      const sliding = document.getAnimations().some(a => a.pending && a.effect instanceof KeyframeEffect && a.effect.target?.contains(element));
      if (before === JSON.stringify(bounds()) && !sliding) return true;
    }
    return false;
  }

  const disabled = () => element.matches(':disabled, [aria-disabled=true]');
  for (const end = Date.now() + 1200; disabled() && Date.now() < end;) await nextFrame();
  if (disabled()) return { obstacle: 'disabled' };

  const box = bounds(), cut = box.top < 0 || box.bottom > innerHeight;
  if (!box.width || !box.height) return { obstacle: 'hidden' };
  // A frame cannot see whether its parent shows it, and "nearest" moves nothing that is in view already.
  if (freePoint().x === undefined || (cut && box.height < innerHeight)) element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  else if (window !== window.top) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (!await awaitStill()) return { obstacle: 'moving' };
  if (!element.isConnected) return { obstacle: 'gone' };
  world.moved = new Promise(done => {
    addEventListener('pointermove', event => event.isTrusted && done(event), { capture: true, signal: AbortSignal.timeout(600) });
    setTimeout(done, 600);
  });
  return freePoint();
}
