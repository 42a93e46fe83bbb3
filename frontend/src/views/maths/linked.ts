import { useComputed, useSignal } from "@preact/signals";
import { decimal } from "../../draw/format";
import { notation } from "../../state/notation";
import { involved, lit, meet, type Place } from "../../state/step";
import { BACKWARD } from "./Sign";

/** A number with the chosen decimals. One that they would round away keeps a few digits. */
export function written(value: number, places?: number | null): string {
  const { decimals } = notation.value;
  if (typeof places === "number") return value.toFixed(places).replace("-", "−");
  const tiny = value !== 0 && Math.abs(value) < 10 ** (1 - decimals) && decimals > 1;
  if (!tiny) return decimal(value, decimals);
  const text = Math.abs(value) < 1e-3 ? value.toExponential(2) : value.toPrecision(2);
  return text.replaceAll("-", "−");
}

/** Props for an element that lights up with every other that shows the same place. */
export function useLinked(place: Place, base: string) {
  const own = useSignal(place);
  if (JSON.stringify(own.peek()) !== JSON.stringify(place)) own.value = place;
  const state = useComputed(() => {
    if (lit.value && meet(lit.value, own.value)) return "lit";
    return own.value.cell && involved.value.some((term) => meet(term, own.value)) ? "involved" : "";
  });
  const light = () => {
    lit.value = place;
  };
  const dim = () => {
    lit.value = null;
  };
  return {
    class: `${base} ${state.value} ${BACKWARD.includes(place.name) ? "backward" : ""}`,
    "data-place": `${place.name}${place.layer ?? ""}${place.cell ? `:${place.cell.join()}` : ""}`,
    onPointerEnter: light,
    onPointerLeave: dim,
    onFocus: light,
    onBlur: dim,
  };
}
