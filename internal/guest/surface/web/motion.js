// Follows what moves in a document, so that input can wait for it.

/** @typedef {'resting' | 'spinning' | 'changing' | 'shifting'} Activity */

function followMotion() { // eslint-disable-line no-unused-vars
  const runGap = 2500, longest = 2500, leastArea = 5000;
  const layout = /^(height|width|max|min|top|left|right|bottom|inset|margin|padding|grid|flex)/;
  const effect = /^(opacity|transform|translate|scale|rotate|visibility|display|overlay|clip)/;

  /** When each thing's present run of moves began, and its last move. @type {Map<EventTarget, {first: number, last: number}>} */
  const runs = new Map();
  /** Those that a script or scrolling has moved since they were last looked at. @type {Set<EventTarget>} */
  const stirred = new Set();

  /** @param {EventTarget} target */
  function note(target) {
    const now = performance.now(), run = runs.get(target);
    runs.set(target, { first: run && now - run.last < runGap ? run.first : now, last: now });
    if (runs.size > 2000) prune(now);
  }

  /** @param {number} now */
  function prune(now) {
    for (const [target, run] of runs) if (now - run.last > runGap || runs.size > 1000) runs.delete(target);
  }

  /** @param {EventTarget} target */
  function stir(target) {
    note(target);
    if (stirred.size < 100) stirred.add(target);
  }

  /** Tells whether a thing began to move after that time, and so not by itself. @param {EventTarget} target @param {number} since */
  const isNew = (target, since) => (runs.get(target)?.first ?? since) >= since;

  /** @param {DOMRect} box */
  const inView = box => box.bottom >= 0 && box.top <= innerHeight;

  /** Tells whether a pointer could meet an element, or miss what lies behind it. @param {Element} element */
  function isInTheWay(element) {
    const box = element.getBoundingClientRect();
    return inView(box) && box.width * box.height >= leastArea && getComputedStyle(element).pointerEvents !== 'none';
  }

  /** @param {Animation} animation @param {number} since @returns {number} an index into the activities */
  function weigh(animation, since) {
    const { effect: frames, playState, timeline } = animation, age = Number(animation.currentTime);
    if (playState !== 'running' || timeline !== document.timeline || age > performance.now() - since) return 0;
    if (!(frames instanceof KeyframeEffect) || !frames.target || !inView(frames.target.getBoundingClientRect())) return 0;
    if (Number(frames.getComputedTiming().endTime) - age >= longest) return 1;
    if (!isNew(frames.target, since)) return 0;
    const properties = frames.getKeyframes().flatMap(Object.keys), onPseudo = frames.pseudoElement && frames.pseudoElement !== '::backdrop';
    const pushes = properties.some(name => layout.test(name)) && frames.target.getBoundingClientRect().width >= 100;
    return !onPseudo && (pushes || properties.some(name => effect.test(name)) && isInTheWay(frames.target)) ? 3 : 2;
  }

  /** Returns where and how strongly the things are drawn. @param {EventTarget[]} things */
  const pose = things => JSON.stringify(things.map(thing => thing instanceof Element
    ? [thing.getBoundingClientRect(), getComputedStyle(thing).opacity, thing.scrollLeft, thing.scrollTop] : [scrollX, scrollY]));

  /** Tells whether what has just been stirred goes on moving. @param {number} since */
  async function goesOn(since) {
    const now = performance.now();
    const things = [...stirred].filter(thing => isNew(thing, since) && now - (runs.get(thing)?.last ?? 0) < 120 &&
      (!(thing instanceof Element) || isInTheWay(thing)));
    stirred.clear();
    const before = pose(things);
    for (let frame = 0; things.length && frame < 3; frame++) {
      await nextFrame();
      if (pose(things) !== before) return true;
    }
    return false;
  }

  addEventListener('scroll', event => event.target && stir(event.target), { capture: true, passive: true });
  for (const name of ['animationstart', 'transitionrun']) addEventListener(name, event => event.target && note(event.target), true);

  return {
    stir,
    /** Tells what is going on of that which began after the time. @param {number} since @returns {Promise<Activity>} */
    async activity(since) {
      const moving = await goesOn(since);
      const weight = moving ? 3 : Math.max(0, ...document.getAnimations().slice(0, 200).map(animation => weigh(animation, since)));
      // What has come to rest was a result, and is not the start of lasting motion.
      for (const [target, run] of runs) if (weight < 3 && run.first >= since) runs.delete(target);
      return /** @type {const} */ (['resting', 'spinning', 'changing', 'shifting'])[weight];
    },
  };
}
