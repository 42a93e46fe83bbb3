// What this browser remembers. Each key has an entry of its own, so tabs cannot overwrite each other.
const LAST = "chalknet.last";

const keysUnder = (prefix: string) => ({
  ids: () =>
    Object.keys(localStorage)
      .filter((entry) => entry.startsWith(prefix))
      .map((entry) => entry.slice(prefix.length)),
  keyOf: (id: string) => localStorage.getItem(prefix + id),
  keep: (id: string, key: string) => localStorage.setItem(prefix + id, key),
  forget: (id: string) => localStorage.removeItem(prefix + id),
});

export const keyring = {
  ...keysUnder("chalknet.key."),
  last: () => localStorage.getItem(LAST),
  setLast: (id: string) => localStorage.setItem(LAST, id),
};
export const tableKeys = keysUnder("chalknet.table.");
export const sweepKeys = keysUnder("chalknet.sweep.");
