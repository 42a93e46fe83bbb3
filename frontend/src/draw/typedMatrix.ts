// A matrix as people type or paste it: from a spreadsheet, NumPy, MATLAB or a page of homework.
import { parseNumber } from "./format";

const DECIMAL_COMMA = /^[^,]*\d,\d[^,]*$/;

function cellsOf(line: string, bracketed: boolean): string[] {
  if (line.includes("\t")) return line.split(/\t+/);
  const words = line.split(/\s+/);
  const commasAreDecimal = words.every((word) => !word.includes(",") || DECIMAL_COMMA.test(word));
  return !bracketed && words.length > 1 && commasAreDecimal ? words : line.split(/\s*,\s*|\s+/);
}

/** Return the rows, or throw an error that names the cause. */
export function readMatrix(typed: string, what: string): number[][] {
  const bracketed = typed.includes("[");
  if (!bracketed && typed.includes(";") && /\d,\d/.test(typed)) {
    throw new Error(
      `${what}: with both commas and semicolons, “0,5” could be one number or two. Use decimal points.`,
    );
  }
  // Semicolons end rows, unless line breaks do that already.
  const inLines = /;[^\n]*\d[^\n]*\n\s*\S/.test(typed);
  const rows = typed
    .replace(/\b(np\.|numpy\.|torch\.)?(array|tensor)\(|\)/g, "")
    .replace(/;/g, inLines ? " " : "\n")
    .split(/[\n\]]/)
    .map((line) => line.replace(/\[/g, "").replace(/^[\s,]+|[\s,]+$/g, ""))
    .filter(Boolean)
    .map((line, row) =>
      cellsOf(line, bracketed).map((cell) => {
        const number = parseNumber(cell, false);
        if (Number.isFinite(number) && !cell.includes("%")) return number;
        throw new Error(`${what}: “${cell}” in row ${row + 1} is not a number.`);
      }),
    );
  const [first] = rows;
  if (!first) throw new Error(`${what}: type at least one number.`);
  const odd = rows.findIndex((row) => row.length !== first.length);
  if (odd < 0) return rows;
  throw new Error(
    `${what}: row 1 has ${first.length} numbers, but row ${odd + 1} has ${rows[odd]?.length}.`,
  );
}
