// The line that is printed below a finding.
import { lineEnd, lineStart } from "../base/lines";
import { applyChanges, overlap, type Range } from "../base/span";
import { MASKED } from "../project/mask";
import { COMMENT, foreignValueIn, hasCredential, isCrowded } from "./sensitive-lines";

export interface SourceLine {
  readonly before: string;
  /** The finding's own text, as far as it is on this line. */
  readonly marked: string;
  readonly after: string;
}

const WIDEST_LINE = 160;

/** The name whose value starts where this text ends. */
const OWN_NAME = /(?<![\w./-])["']?[\w./-]+["']?\s*[:=]\s*$/;

/** An ordinary line is shown up to its comment, and of any other only the finding. `secrets` are masked in both. */
export function excerptOf(text: string, at: Range, secrets: readonly Range[]): SourceLine {
  const [start, end] = [lineStart(text, at.start), lineEnd(text, at.start)];
  const own = { start: at.start, end: Math.max(at.start, Math.min(at.end, end)) };
  const shown = (from: number, to: number): string => masked(text, { start: from, end: to }, secrets);
  const [before, marked, after] = [
    text.slice(start, own.start),
    text.slice(own.start, own.end),
    text.slice(own.end, end),
  ];
  const line = before + marked + after;
  // A finding on a comment has nothing to do with the rest of its line.
  const isOnComment = COMMENT.test(before + marked.slice(0, 2)) && /[\p{L}\p{N}]/u.test(before);

  const comment = after.search(COMMENT);
  // One field that is the finding itself, such as the label of a selector, crowds nothing.
  const beside = before + (isCrowded(marked) ? marked : "") + (comment < 0 ? after : after.slice(0, comment));

  if (line.length <= WIDEST_LINE && !isCrowded(beside) && !hasCredential(line) && !isOnComment) {
    const rest = comment < 0 ? shown(own.end, end) : `${shown(own.end, own.end + comment)} …`;
    return { before: shown(start, own.start), marked: shown(own.start, own.end), after: rest };
  }
  const name = OWN_NAME.exec(before.slice(-WIDEST_LINE / 4))?.[0] ?? "";
  const from = /^[\s-]*$/.test(before.slice(0, before.length - name.length)) ? start : own.start - name.length;
  const widest = marked.slice(0, WIDEST_LINE);
  const to = own.start + (foreignValueIn(widest) ?? widest.length);
  return {
    before: (from > start ? "…" : "") + shown(from, own.start),
    marked: shown(own.start, to),
    after: to < end ? "…" : "",
  };
}

function masked(text: string, range: Range, secrets: readonly Range[]): string {
  const masks: { start: number; end: number; text: string }[] = [];
  for (const secret of secrets.filter((each) => overlap(each, range)).sort((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(secret.start - range.start, 0), Math.min(secret.end, range.end) - range.start];
    const last = masks.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) masks.push({ start, end, text: MASKED });
  }
  return applyChanges(text.slice(range.start, range.end), masks);
}
