// Numbers as people read and type them.

const withMinus = (text: string) => text.replaceAll("-", "−");

/** Fixed decimals, or an exponent where those would be too long or show nothing. */
export function decimal(value: number, places = 3): string {
  const size = Math.abs(value);
  const awkward = size >= 1e5 || (size > 0 && size < 10 ** -places && places > 2);
  return withMinus(awkward ? value.toExponential(1) : value.toFixed(places));
}

export const signed = (value: number, places = 2) =>
  (value < 0 ? "" : "+") + decimal(value, places);

/** As few digits as the value needs, up to six. */
export const plain = (value: number) => String(Number(value.toPrecision(6)));

export function tick(value: number): string {
  const size = Math.abs(value);
  const awkward = size >= 1e6 || (size > 0 && size < 1e-3);
  return withMinus(awkward ? Number(value.toPrecision(3)).toExponential() : plain(value));
}

/** A value in the user's units: all of its whole part, and at least four digits. */
export const amount = (value: number) =>
  Math.abs(value) >= 1e4 && Math.abs(value) < 1e12
    ? withMinus(count(Math.round(value)))
    : tick(Number(value.toPrecision(4)));

/** Cut a name down to a number of characters. */
export const shortened = (name: string, most: number) =>
  [...name].length > most ? `${[...name].slice(0, Math.max(1, most - 1)).join("")}…` : name;

/** 100 % means every row. */
export const percent = (share: number) =>
  `${share === 1 ? 100 : Math.min(99.9, share * 100).toFixed(1)} %`;

export const count = (value: number) => value.toLocaleString("en");

export const counted = (value: number, noun: string) =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Read a typed number. A comma groups thousands in a whole number, and is otherwise the point. */
export function parseNumber(typed: string, whole: boolean): number {
  const text = typed.replace(/[\s%]/g, "").replace("−", "-");
  const grouped = whole && /^\d{1,3}([,.]\d{3})+$/.test(text);
  return text ? Number(grouped ? text.replace(/[,.]/g, "") : text.replace(",", ".")) : Number.NaN;
}

/** The number of the item at an index, as a subscript. */
export const subscript = (index: number) =>
  String(index + 1).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit)));
