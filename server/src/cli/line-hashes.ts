// The `primaryLocationLineHash` by which GitHub's code scanning follows an alert. It has to equal the one that GitHub's
// upload action works out, or the action warns, and the alerts that were uploaded without one are opened anew.
import { overlap, type Range } from "../base/span";
import { hasCredential } from "./sensitive-lines";

/** A hash covers so many characters from the start of its line, blanks aside. */
const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = "\uFFFF";

/** Gives the hash of a line, from 1. It gives none that would cover a secret, since so weak a hash can be undone. */
export type LineHashes = (line: number) => string | undefined;

export function lineHashesOf(text: string, secrets: readonly Range[]): LineHashes {
  const lines = [...text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)];
  const packed = lines.map(([line]) => line.replace(/[ \t]/g, "").replace(/\r\n?/, "\n"));
  const whole = `${packed.join("")}${END_OF_FILE}${"\0".repeat(WINDOW)}`;
  const counts = new Map<string, number>();
  let offset = 0;
  const windows = packed.map(({ length }) => {
    const window = whole.slice(offset, offset + WINDOW);
    offset += length;
    counts.set(window, (counts.get(window) ?? 0) + 1);
    return { window, count: counts.get(window) };
  });

  return (line) => {
    const { window = "", count } = windows[line - 1] ?? {};
    const next = lines[line - 1 + window.split("\n").length];
    const covered = { start: lines[line - 1]?.index ?? 0, end: next?.index ?? text.length };
    const hasSecret =
      secrets.some((each) => overlap(each, covered)) || hasCredential(text.slice(covered.start, covered.end));
    return count === undefined || hasSecret ? undefined : `${hashOf(window)}:${count}`;
  };
}

function hashOf(window: string): string {
  let hash = 0n;
  for (let index = 0; index < WINDOW; index++)
    hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(index)));
  return hash.toString(16);
}
