// Heredocs as the plain text shows them, for text that is not parsed or does not parse.
import { nextLine } from "../../values/lines";

/** A pattern whose one group is the marker. It opens a heredoc only at the end of a line. */
export const HEREDOC_TAG = String.raw`<<-?(\w[\w-]*)`;
export const HEREDOC_OPENING = String.raw`${HEREDOC_TAG}\r?\n`;

export function closesHeredoc(line: string, marker: string): boolean {
  return line.trim() === marker;
}

/** Past the line that closes it, or the end of the text. Its first line starts at `from`. */
export function endOfHeredoc(text: string, from: number, marker: string): number {
  for (let start = from; start < text.length; start = nextLine(text, start)) {
    const end = nextLine(text, start);
    if (closesHeredoc(text.slice(start, end), marker)) return end;
  }
  return text.length;
}
