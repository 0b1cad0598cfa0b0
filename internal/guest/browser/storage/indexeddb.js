// Reads and writes an origin's IndexedDB as the items of package sitedata. It runs in a world that no page can reach.
(() => {
  const LIMIT = 5 * 1024 * 1024;
  const BLOCKED_MS = 1000;

  /**
   * @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} IndexSchema
   * @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: IndexSchema[]}} StoreSchema
   * @typedef {{version: number, stores: StoreSchema[]}} Schema
   * @typedef {{size: number, pending: (() => Promise<void>)[]}} Reading
   * @typedef {{name: string, schema: Schema | null, rebuild: boolean, items: Record<string, string>}} Update
   * @typedef {{store: string, key?: IDBValidKey, value?: unknown, deleted?: boolean, next?: number}} Step
   */

  class Uncopyable extends Error {}

  /** @type {any} TypeScript does not know the base64 methods, nor a constructor by its name. */
  const globals = globalThis;
  /** @param {ArrayBuffer} buffer @returns {string} */
  const toBase64 = (buffer) => new globals.Uint8Array(buffer).toBase64();
  /** @param {string} text @returns {ArrayBuffer} */
  const fromBase64 = (text) => globals.Uint8Array.fromBase64(text).buffer;

  /**
   * Turns a structured clone into JSON data, in which an array is a tag and its arguments. What cannot be read
   * within a transaction is filled in by the reading's pending work.
   * @param {unknown} root @param {Reading} reading
   */
  function encode(root, reading) {
    /** @type {Map<object, number>} */
    const seen = new Map();
    /** @param {number} bytes */
    const count = (bytes) => {
      reading.size += bytes;
      if (reading.size > LIMIT) throw new Uncopyable('it is larger than 5 MB');
    };
    /** @param {unknown[]} node @param {() => Promise<unknown>} last */
    const later = (node, last) => {
      reading.pending.push(async () => void node.push(await last()));
      return node;
    };
    /** @param {object} value */
    const properties = (value) => Object.entries(value).flatMap(([name, item]) => [walk(name), walk(item)]);

    /** @param {any} value @returns {unknown} */
    function walk(value) {
      count(typeof value === 'string' ? value.length + 1 : 4);
      if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
      if (value === undefined) return ['undefined'];
      if (typeof value === 'bigint') return ['bigint', String(value)];
      if (Object.is(value, -0)) return ['number', '-0'];
      if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
      if (seen.has(value)) return ['again', seen.get(value)];
      seen.set(value, seen.size);
      const type = Object.getPrototypeOf(value).constructor.name;
      if (ArrayBuffer.isView(value)) {
        return ['view', type, walk(value.buffer), value.byteOffset, 'length' in value ? value.length : value.byteLength];
      }
      switch (type) {
        case 'Object':
          return [type, properties(value)];
        case 'Array': {
          const names = Object.keys(value);
          const dense = names.length === value.length && names.every((name, i) => name === String(i));
          return dense ? ['list', value.map(walk)] : [type, properties(value), value.length];
        }
        case 'Map':
          return [type, [...value].flat().map(walk)];
        case 'Set':
          return [type, [...value].map(walk)];
        case 'Date':
          return [type, walk(value.getTime())];
        case 'RegExp':
          return [type, walk(value.source), value.flags];
        case 'Boolean': case 'Number': case 'String': case 'BigInt':
          return ['boxed', walk(value.valueOf())];
        case 'ArrayBuffer':
          if (value.resizable) break;
          count(value.byteLength);
          return [type, toBase64(value)];
        case 'Blob': case 'File':
          count(value.size);
          return later([type, value.type, value.name, value.lastModified], async () => toBase64(await value.arrayBuffer()));
        case 'CryptoKey':
          if (!value.extractable) throw new Uncopyable('it holds a key that cannot be exported');
          return later([type, walk(value.algorithm), value.usages], () => crypto.subtle.exportKey('jwk', value));
      }
      throw new Uncopyable(`it holds a value of type ${type}`);
    }
    return walk(root);
  }

  /** Undoes encode. @param {string} text */
  function decode(text) {
    /** @type {unknown[]} */
    const seen = [];

    /** @param {unknown[]} nodes */
    async function all(nodes) {
      const values = [];
      for (const node of nodes) values.push(Array.isArray(node) ? await walk(node) : node);
      return values;
    }

    /** @param {unknown[]} nodes @param {(key: any, value: unknown) => unknown} put */
    async function pairs(nodes, put) {
      const values = await all(nodes);
      for (let i = 0; i < values.length; i += 2) put(values[i], values[i + 1]);
    }

    /** @param {any} node @returns {Promise<any>} */
    async function walk(node) {
      if (!Array.isArray(node)) return node;
      const [tag, a, b, c, d] = node;
      if (tag === 'undefined') return undefined;
      if (tag === 'bigint') return BigInt(a);
      if (tag === 'number') return Number(a);
      if (tag === 'again') return seen[a];
      const id = seen.push(null) - 1;
      /** A container is kept before it is filled, as its content may refer to it. @template T @param {T} value */
      const keep = (value) => (seen[id] = value);
      switch (tag) {
        case 'Object': case 'Array': {
          const object = keep(tag === 'Array' ? new Array(b) : {});
          // An assignment would treat __proto__ as no ordinary name.
          await pairs(a, (name, value) => Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true }));
          break;
        }
        case 'list': {
          const list = keep(/** @type {unknown[]} */ ([]));
          for (const value of await all(a)) list.push(value);
          break;
        }
        case 'Map': {
          const map = keep(new Map());
          await pairs(a, (key, value) => map.set(key, value));
          break;
        }
        case 'Set': {
          const set = keep(new Set());
          for (const value of await all(a)) set.add(value);
          break;
        }
        case 'view': return keep(new globals[a](await walk(b), c, d));
        case 'Date': return keep(new Date(await walk(a)));
        case 'RegExp': return keep(new RegExp(a, b));
        case 'boxed': return keep(Object(await walk(a)));
        case 'ArrayBuffer': return keep(fromBase64(a));
        case 'Blob': return keep(new Blob([fromBase64(d)], { type: a }));
        case 'File': return keep(new File([fromBase64(d)], b, { type: a, lastModified: c }));
        case 'CryptoKey': return keep(await crypto.subtle.importKey('jwk', c, await walk(a), true, b));
        default: throw new Error(`unknown tag ${tag}`);
      }
      return seen[id];
    }
    return walk(JSON.parse(text));
  }

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const outcome = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

  /** Opens a database, and never makes one. @param {string} name */
  function openExisting(name) {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.transaction?.abort();
    return outcome(request);
  }

  /** @param {IDBObjectStore} store @returns {StoreSchema} */
  function describe(store) {
    const indexes = [...store.indexNames].map((name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return { name, keyPath, unique, multiEntry };
    });
    return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
  }

  /** @param {IDBObjectStore} store @param {(cursor: IDBCursorWithValue) => void} visit @returns {Promise<void>} */
  const eachRecord = (store, visit) => new Promise((resolve, reject) => {
    const request = store.openCursor();
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      if (!request.result) return resolve();
      try {
        visit(request.result);
        request.result.continue();
      } catch (error) {
        reject(error);
      }
    };
  });

  /** @param {IDBDatabase} db @param {Reading} reading @param {unknown[][]} items each is the lines of a key, then the value */
  async function readDatabase(db, reading, items) {
    const names = [...db.objectStoreNames];
    const transaction = names.length > 0 ? db.transaction(names) : null;
    const stores = transaction ? names.map((name) => transaction.objectStore(name)) : [];
    const schema = { version: db.version, stores: stores.map(describe) };
    items.push([db.name, schema]);
    await Promise.all(stores.map((store) => eachRecord(store, ({ key, value }) => {
      items.push([db.name, store.name, encode(key, reading), encode(value, reading)]);
    })));
    for (const { name, autoIncrement } of schema.stores) {
      if (autoIncrement) items.push([db.name, name, 0]); // only DevTools can read a key generator without using it
    }
  }

  async function read() {
    /** @type {Reading} */
    const reading = { size: 0, pending: [] };
    /** @type {unknown[][]} */
    const items = [];
    try {
      for (const { name = '' } of await indexedDB.databases()) {
        const db = await openExisting(name);
        await readDatabase(db, reading, items).finally(() => db.close());
      }
    } catch (error) {
      if (error instanceof Uncopyable) return { uncopyable: error.message };
      throw error;
    }
    await Promise.all(reading.pending.map((work) => work()));
    const lines = items.map((item) => item.map((part) => JSON.stringify(part)));
    return { items: Object.fromEntries(lines.map((item) => [item.slice(0, -1).join('\n'), item.at(-1)])) };
  }

  /**
   * Asks the pages that have a database open to close it, as an upgrade in another tab does. Unlike a deletion,
   * this does no harm if it gets its turn long after it was given up.
   * @param {string} name @param {number} version @returns {Promise<void>}
   */
  const vacate = (name, version) => new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version + 1);
    request.onupgradeneeded = () => request.transaction?.abort();
    request.onerror = () => resolve();
    setTimeout(() => reject(new Error('a page does not let go of a database')), BLOCKED_MS);
  });

  /** Moves a key generator on, by a record that is gone again at once. @param {IDBObjectStore} store @param {number} next */
  function advance(store, next) {
    const last = next - 1;
    store.count(last).onsuccess = (event) => {
      if (last < 1 || /** @type {IDBRequest} */ (event.target).result > 0) return;
      if (typeof store.keyPath === 'string') {
        store.add(store.keyPath.split('.').reduceRight((inner, name) => ({ [name]: inner }), /** @type {unknown} */ (last)));
      } else {
        store.add(null, last);
      }
      store.delete(last);
    };
  }

  /** @param {IDBTransaction} transaction @param {Step[]} steps */
  function apply(transaction, steps) {
    // All the old records go first, as a unique index may refuse a new one beside them.
    for (const { store, key } of steps) {
      if (key !== undefined) transaction.objectStore(store).delete(key);
    }
    for (const { store: name, key, value, deleted } of steps) {
      const store = transaction.objectStore(name);
      if (key !== undefined && !deleted) store.put(value, store.keyPath === null ? key : undefined);
    }
    for (const { store, next } of steps) {
      if (next !== undefined) advance(transaction.objectStore(store), next);
    }
  }

  /** @param {Update} update */
  async function plan({ schema, items }) {
    /** @type {Step[]} */
    const steps = [];
    for (const [path, text] of Object.entries(items)) {
      const [, quoted, key] = path.split('\n');
      const store = JSON.parse(quoted);
      if (!schema?.stores.some(({ name }) => name === store)) continue;
      if (key !== undefined) steps.push({ store, key: await decode(key), deleted: !text, value: text && await decode(text) });
      else if (text) steps.push({ store, next: Number(text) });
    }
    return steps;
  }

  /** Gives a database its schema and records in one transaction. @param {string} name @param {Schema} schema @param {Step[]} steps */
  async function build(name, schema, steps) {
    const request = indexedDB.open(name, schema.version);
    request.onupgradeneeded = () => {
      const db = request.result;
      for (const old of [...db.objectStoreNames]) db.deleteObjectStore(old);
      for (const { name, indexes, ...options } of schema.stores) {
        const store = db.createObjectStore(name, options);
        for (const { name, keyPath, ...options } of indexes) store.createIndex(name, keyPath, options);
      }
      apply(/** @type {IDBTransaction} */ (request.transaction), steps);
    };
    (await outcome(request)).close();
  }

  /** @param {string} name @param {Step[]} steps */
  async function amend(name, steps) {
    const db = await openExisting(name);
    await new Promise((resolve, reject) => {
      const transaction = db.transaction([...db.objectStoreNames], 'readwrite');
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      try {
        apply(transaction, steps);
      } catch (error) {
        transaction.abort();
        reject(error);
      }
    }).finally(() => db.close());
  }

  /** @param {Update[]} updates */
  async function write(updates) {
    const versions = new Map((await indexedDB.databases()).map(({ name, version }) => [name, version]));
    const plans = await Promise.all(updates.map(plan));
    for (const { name, rebuild } of updates) {
      const version = versions.get(name);
      if (rebuild && version) await vacate(name, version);
    }
    const made = [];
    try {
      for (const [i, { name, schema, rebuild }] of updates.entries()) {
        if (rebuild && (versions.get(name) ?? 0) >= (schema?.version ?? 0)) await outcome(indexedDB.deleteDatabase(name));
        if (rebuild && schema) await build(name, schema, plans[i]);
        if (!rebuild && plans[i].length > 0) await amend(name, plans[i]);
        if (!versions.has(name)) made.push(name);
      }
    } catch (error) {
      await Promise.all(made.map((name) => outcome(indexedDB.deleteDatabase(name)))); // no half of a first copy stays
      throw error;
    }
    return {};
  }

  return { read, write };
})();
