// A page in another site's frame may be denied its storage. It then remembers until it is closed.
function available(): Record<string, string | undefined> {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

export const storage = available();

/** A stored object, with what it lacks filled in. */
export const recall = <Kept>(name: string, usual: Kept): Kept => ({
  ...usual,
  ...JSON.parse(storage[name] ?? "{}"),
});

export function remember(name: string, value: unknown): void {
  storage[name] = JSON.stringify(value);
}
