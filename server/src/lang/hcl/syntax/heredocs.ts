// Heredocs as the plain text shows them, for text that is not parsed or does not parse.
import { nextLine } from "../../../base/lines";

/** A pattern whose one group is the marker. */
export const HEREDOC_OPENING = String.raw`<<-?(\w[\w-]*)\r?\n`;

/** Past the line that closes it, or the end of the text. Its first line starts at `from`. */
export function endOfHeredoc(text: string, from: number, marker: string): number {
  for (let start = from; start < text.length; start = nextLine(text, start)) {
    const end = nextLine(text, start);
    if (text.slice(start, end).trim() === marker) return end;
  }
  return text.length;
}
