// What this browser remembers. Each key has an entry of its own, so tabs cannot overwrite each other.
const KEY = "chalknet.key.";
const LAST = "chalknet.last";

export const keyring = {
  ids: () =>
    Object.keys(localStorage)
      .filter((entry) => entry.startsWith(KEY))
      .map((entry) => entry.slice(KEY.length)),
  keyOf: (id: string) => localStorage.getItem(KEY + id),
  keep: (id: string, key: string) => localStorage.setItem(KEY + id, key),
  forget: (id: string) => localStorage.removeItem(KEY + id),
  last: () => localStorage.getItem(LAST),
  setLast: (id: string) => localStorage.setItem(LAST, id),
};
