// How the mathematics is written. It follows the lecturer, and this browser remembers it.
import { signal } from "@preact/signals";

const STORED = "chalknet.notation";
const USUAL = { netAndOut: false, columns: false, decimals: 4 };

export const notation = signal<typeof USUAL>({
  ...USUAL,
  ...JSON.parse(localStorage.getItem(STORED) ?? "{}"),
});

export function setNotation(change: Partial<typeof USUAL>): void {
  notation.value = { ...notation.value, ...change };
  localStorage.setItem(STORED, JSON.stringify(notation.value));
}
