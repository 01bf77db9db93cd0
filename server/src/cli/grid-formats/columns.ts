// Lines up text in columns.
import { printable } from "../terminal";

/** One line for each row, with a user's text made safe. The last column is left ragged. */
export function aligned(rows: readonly (readonly string[])[], gap = "  "): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((text, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(text))));
  const pad = (text: string, index: number): string => text + " ".repeat((widths[index] ?? 0) - widthOf(text));
  return rows.map((row) => printable(row.map(pad).join(gap)).replaceAll("\t", " ").trimEnd());
}

/** Loses the middle, since generated names differ at either end. */
export function shortened(text: string, width: number): string {
  const letters = lettersOf(text);
  if (letters.length <= width) return text;
  const head = Math.floor(width / 2);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - width)].join("");
}

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : lettersOf(text).length;
}

function lettersOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(printable(text))].map(({ segment }) => segment);
}
