// How the mathematics is written. It follows the lecturer, and this browser remembers it.
import { signal } from "@preact/signals";

/** A narrower window, such as a projector's, shows fewer numbers so that they stay large. */
export const ROOMY_WIDTH = 1200;
const STORED = "chalknet.notation";
const USUAL = { netAndOut: false, columns: false, decimals: innerWidth < ROOMY_WIDTH ? 3 : 4 };

export const notation = signal<typeof USUAL>({
  ...USUAL,
  ...JSON.parse(localStorage.getItem(STORED) ?? "{}"),
});

export function setNotation(change: Partial<typeof USUAL>): void {
  notation.value = { ...notation.value, ...change };
  localStorage.setItem(STORED, JSON.stringify(notation.value));
}
