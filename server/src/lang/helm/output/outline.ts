// Most of a rendered document does not matter, and parts of it are unknown. So only its outline is parsed: the lists,
// and the lines that say where they are.
import { stringOf } from "../../../base/pieces";
import { newPiece, type Piece, type Text } from "../evaluate/datum";
import { documentsIn, HOLE, isBelow, isHole, type Line } from "./lines";

const STRUCTURAL_KEYS = new Set([
  "apiVersion",
  "kind",
  "metadata",
  "spec",
  "template",
  "jobTemplate",
  "scheduling",
  "items",
]);

const OPENERS = new WeakMap<readonly Line[], ReadonlyMap<Line, Line>>();

/** For each line that opens a list or is inside one, the line that opens it. It is cached for each document. */
export function listLines(lines: readonly Line[], mentionsList: (text: string) => boolean): ReadonlyMap<Line, Line> {
  const known = OPENERS.get(lines);
  if (known) return known;
  const openers = new Map<Line, Line>();
  OPENERS.set(lines, openers);
  let list: Line | undefined;
  for (const line of lines) {
    if (!list || !isBelow(line, list)) list = mentionsList(line.content) ? line : undefined;
    if (list) openers.set(line, list);
  }
  return openers;
}

export function outlineOf(lines: readonly Line[], wanted: Iterable<Line>): Text {
  return joinLines(outlineLines(lines, wanted));
}

/** The `wanted` lines of a document, those that they are inside, and those that say what kind of object it is. */
export function outlineLines(lines: readonly Line[], wanted: Iterable<Line>): Line[] {
  const kept = new Set<Line>();
  for (const start of [...wanted, ...lines.filter(isStructural)])
    for (let line: Line | undefined = start; line && !kept.has(line); line = line.parent) kept.add(line);
  return lines.filter((line) => kept.has(line));
}

function isStructural({ key = "", parent }: Line): boolean {
  return STRUCTURAL_KEYS.has(key) && (!parent || isStructural(parent));
}

/** All of the first document, with its holes filled so that it parses. */
export function withHoles(rendered: Text): Text {
  return rendered.some(isHole) ? joinLines(documentsIn(rendered).find((lines) => lines.length > 0) ?? []) : rendered;
}

/** A hole that fills a line takes the form of its neighbours, so that the text around it still parses. */
export function joinLines(lines: readonly Line[]): Text {
  const joined: Piece[] = [];
  lines.forEach((line, index) => {
    if (!/^\r?\n/.test(stringOf(line.pieces))) joined.push(newPiece("\n"));
    for (const piece of line.content.endsWith(HOLE) ? fitted(line, index, lines) : line.pieces) joined.push(piece);
  });
  return joined;
}

function fitted(line: Line, index: number, lines: readonly Line[]): Text {
  const { pieces, content, indent } = line;
  const next = lines[index + 1];
  // If known lines are nested below `key: HOLE`, the hole is more such lines, and not a scalar.
  if (content.endsWith(`: ${HOLE}`) && next && isBelow(next, line)) return pieces.filter(({ text }) => text !== HOLE);
  if (content !== HOLE) return pieces;
  const [before, after] = [siblingOf(lines, index, -1), siblingOf(lines, index, 1)];
  if (!before && !after) return pieces;
  const isLevelWithKey = before === lines[index - 1] && before?.content.endsWith(":") === true;
  const isEntry =
    isLevelWithKey || [before, after].some((other) => other?.indent === indent && other.content.startsWith("-"));
  const text = isEntry ? `- ${HOLE}` : `${HOLE}: ${HOLE}`;
  return pieces.map((piece) => (piece.text === HOLE ? { ...piece, text } : piece));
}

/** The nearest known line at the same level, unless an outer one comes first. */
function siblingOf(lines: readonly Line[], from: number, step: 1 | -1): Line | undefined {
  const indent = lines[from]?.indent ?? 0;
  for (let index = from + step, line = lines[index]; line && line.column >= indent; line = lines[(index += step)]) {
    if (line.content !== HOLE && (line.indent === indent || line.column === indent)) return line;
  }
  return undefined;
}
