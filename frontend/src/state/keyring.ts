// What this browser remembers. Each key has an entry of its own, so tabs cannot overwrite each other.
import { storage } from "./storage";

const LAST = "chalknet.last";

export const keysUnder = (prefix: string) => ({
  ids: () =>
    Object.keys(storage)
      .filter((entry) => entry.startsWith(prefix))
      .map((entry) => entry.slice(prefix.length)),
  keyOf: (id: string) => storage[prefix + id] ?? null,
  keep(id: string, key: string) {
    storage[prefix + id] = key;
  },
  forget: (id: string) => delete storage[prefix + id],
});

export const keyring = {
  ...keysUnder("chalknet.key."),
  last: () => storage[LAST],
  setLast(id: string) {
    storage[LAST] = id;
  },
};
export const tableKeys = keysUnder("chalknet.table.");
export const sweepKeys = keysUnder("chalknet.sweep.");
/** For each copy of someone else's network, that network's id. */
export const origins = keysUnder("chalknet.origin.");
/** For each embedded link, this visitor's own copy. */
export const embeddedCopies = keysUnder("chalknet.embed.");
