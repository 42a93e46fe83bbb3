// The symbol for each named quantity, in the chosen notation.
import type { ComponentChildren } from "preact";
import { notation } from "../../state/notation";
import type { Place } from "../../state/step";

const LETTERS: Record<string, string> = {
  delta: "δ",
  kept: "ã",
  mask: "d",
  row_loss: "ℓ",
  rate: "η",
  l1: "λ₁",
  l2: "λ₂",
  above: "L(+h)",
  below: "L(−h)",
  check: "measured slope",
};
const NET_AND_OUT: Record<string, string> = { z: "net", a: "out", kept: "õut" };
const WEIGHTS = ["w", "grad_w", "new_w", "change_w"];
export const BACKWARD = ["delta", "grad_a", "grad_w", "grad_b", "check"];

interface Props extends Place {
  /** Give the batch's row as well, where an equation mixes rows. */
  withRow?: boolean;
  transposed?: boolean;
}

function Letter({ letter, sup, sub }: { letter: string; sup?: string; sub?: string }) {
  return (
    <>
      <i class={letter.length > 2 ? "word" : undefined}>{letter}</i>
      {(sup || sub) && (
        <span class="scripts">
          <span>{sup || "\u00a0"}</span>
          <span>{sub || "\u00a0"}</span>
        </span>
      )}
    </>
  );
}

export function Sign({ name, layer, cell, withRow, transposed }: Props) {
  const { netAndOut, columns } = notation.value;
  const [row = 0, column = 0] = cell?.map((index) => index + 1) ?? [];
  const pair = (columns ? [column, row] : [row, column]).join(
    row > 9 || column > 9 || withRow ? "," : "",
  );
  let sub = cell ? String(column) : "";
  if (cell && (WEIGHTS.includes(name) || (withRow && !name.endsWith("b")))) sub = pair;
  if (name === "row_loss") sub = String(row);

  const plain = (base: string, mark = ""): ComponentChildren => {
    const letter = (netAndOut && NET_AND_OUT[base]) || LETTERS[base] || base;
    const isMatrix = !cell && typeof layer === "number" && ["w", "x", "y"].includes(base);
    const sup = `${layer ? `(${layer})` : ""}${transposed ? "T" : ""}`;
    return (
      <Letter
        letter={(isMatrix ? letter.toUpperCase() : letter) + mark}
        sup={sup}
        sub={base === "L" ? "" : sub}
      />
    );
  };
  const [prefix, base = ""] = name.split("_");
  let content = plain(name);
  if (prefix === "grad") content = [<Letter key="top" letter="∂L" />, "/∂", plain(base)];
  if (prefix === "new") content = plain(base, "′");
  if (prefix === "change") content = ["Δ", plain(base)];
  if (name === "slope") content = [<Letter key="f" letter="f′" />, "(", plain("z"), ")"];
  return <span class="sign">{content}</span>;
}
