// Local storage, for storage.py. Each answer is JSON: [value, the name of the error].

function attempt(work) {
  try {
    return JSON.stringify([work(window.localStorage) ?? null, null]);
  } catch (error) {
    return JSON.stringify([null, error.name]);
  }
}

export class LocalStore {
  // For the keys with that prefix: what each item holds before its first colon.
  heads(prefix) {
    return attempt((items) => {
      const keys = Object.keys(items).filter((key) => key.startsWith(prefix));
      const head = (key) => items.getItem(key)?.slice(0, 20).split(":")[0] ?? "";
      return Object.fromEntries(keys.map((key) => [key.slice(prefix.length), head(key)]));
    });
  }

  get(key) {
    return attempt((items) => items.getItem(key));
  }

  put(key, item) {
    return attempt((items) => (item ? items.setItem(key, item) : items.removeItem(key)));
  }
}
