import { computed, effect, signal } from "@preact/signals";
import { readPalette } from "../draw/palette";

const STORED = "chalknet.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});
const choice = signal(localStorage.getItem(STORED));

export const dark = computed(() => (choice.value ? choice.value === "dark" : systemIsDark.value));

/** The stylesheet's colours, for the canvases. */
export const palette = signal(readPalette());
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  palette.value = readPalette();
});

export function toggleTheme(): void {
  choice.value = dark.value ? "light" : "dark";
  localStorage.setItem(STORED, choice.value);
}
