// Rendered text is mostly beside the point, and parts of it are unknown. Only its outline is parsed: the lists, and
// the lines that say where they are.
import { isEmpty } from "./datum";
import { linesOf, type Piece, stringOf, type Text } from "./text";

/** The YAML reader takes this for a placeholder, and so for unknown. */
export const HOLE = "__unknown__";

const KEY = /^((?:- +)*)(?:["']?([^\s"':#][^"':#]*)["']?:(?=\s|$))?/;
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

interface Line {
  readonly pieces: Text;
  /** Without its indentation. */
  readonly content: string;
  readonly indent: number;
  /** The column of its key, which a dash moves to the right. */
  readonly column: number;
  readonly key?: string;
}

/** The outline of each document that mentions a list. */
export function outlinesOf(rendered: Text, mentionsList: (text: string) => boolean): Text[] {
  if (!mentionsList(stringOf(rendered))) return [];
  const documents: Line[][] = [[]];
  for (const line of significantLines(rendered)) {
    if (line.indent === 0 && /^---(\s|$)/.test(line.content)) documents.push([]);
    else documents.at(-1)?.push(line);
  }
  return documents.map((lines) => outline(lines, mentionsList)).filter((pieces) => pieces.length > 0);
}

/** All of the text, with what is unknown made readable. */
export function withHoles(rendered: Text): Text {
  return rendered.some(isHole) ? joinLines(significantLines(rendered)) : rendered;
}

function outline(lines: readonly Line[], mentionsList: (text: string) => boolean): Text {
  const [kept, parents] = [new Set<Line>(), [] as Line[]];
  let list: Line | undefined;
  let hasList = false;
  for (const line of lines) {
    if (list && !isBelow(line, list)) list = undefined;
    if (line.content === HOLE && !list) continue;
    for (let parent = parents.at(-1); parent && !isInside(line, parent); parent = parents.at(-1)) parents.pop();

    const isList = !list && mentionsList(line.content);
    const isStructural =
      STRUCTURAL_KEYS.has(line.key ?? "") && parents.every(({ key }) => STRUCTURAL_KEYS.has(key ?? ""));
    if (isList || isStructural) for (const parent of parents) kept.add(parent);
    if (isList || isStructural || list) kept.add(line);
    if (isList) [list, hasList] = [line, true];
    parents.push(line);
  }
  return hasList ? joinLines(lines.filter((line) => kept.has(line))) : [];
}

/** Whether a line belongs to the value of another's key. A list may stand level with its key. */
function isBelow(line: Line, key: Line): boolean {
  const mayBeLevel = line.content === HOLE || /^[-\]}]( |$)/.test(line.content);
  return line.indent > key.column || (line.indent === key.column && mayBeLevel);
}

/** Also for the further fields of an entry that begins on the other line. */
function isInside(line: Line, parent: Line): boolean {
  return line.indent > parent.indent || (parent.column === parent.indent && isBelow(line, parent));
}

function significantLines(rendered: Text): Line[] {
  return linesOf(rendered).flatMap((written) => {
    const pieces = written.some(isHole) ? fillHoles(written) : written;
    const text = stringOf(pieces).replace(/^\r?\n/, "");
    const content = text.trim();
    if (content === "" || content.startsWith("#")) return [];
    const [indent, [, dashes = "", key] = []] = [text.search(/\S/), KEY.exec(content) ?? undefined];
    return [{ pieces, content, indent, column: indent + dashes.length, key }];
  });
}

/** An empty value is one that the user has yet to supply, so it is no more known than the rest. */
function isHole({ of, dumped, text }: Piece): boolean {
  return of !== undefined && (of.kind === "unknown" || (!dumped && text === "" && isEmpty(of) === true));
}

function fillHoles(line: Text): Text {
  let before = "";
  return line.flatMap((piece) => {
    // Right after a colon, it is a value that starts on the next line. Several in a row are one.
    const text = !isHole(piece) ? piece.text : before.endsWith(HOLE) ? "" : HOLE;
    const space = text === HOLE && /^[\s-]*[\w./-]+:$/.test(before) ? [{ text: " " }] : [];
    before += text;
    return text === piece.text ? [piece] : [...space, { ...piece, text, written: undefined }];
  });
}

/** A hole that fills a line takes the form of its neighbours, so that the text around it still parses. */
function joinLines(lines: readonly Line[]): Text {
  return lines.flatMap((line, index) => {
    const { pieces, content, indent } = line;
    const broken = /^\r?\n/.test(stringOf(pieces)) ? pieces : [{ text: "\n" }, ...pieces];
    const next = lines[index + 1];
    // What hangs on a key that has known lines below it is more of those lines.
    if (content.endsWith(`: ${HOLE}`) && next && isBelow(next, line)) return broken.filter(({ text }) => text !== HOLE);
    if (content !== HOLE) return broken;
    const [before, after] = [siblingOf(lines, index, -1), siblingOf(lines, index, 1)];
    const isLevelWithKey = before === lines[index - 1] && before?.content.endsWith(":") === true;
    const isEntry =
      isLevelWithKey || [before, after].some((other) => other?.indent === indent && other.content.startsWith("-"));
    if (!before && !after) return broken;
    return broken.map((piece) =>
      piece.text === HOLE ? { ...piece, text: isEntry ? `- ${HOLE}` : `${HOLE}: ${HOLE}` } : piece,
    );
  });
}

/** The nearest known line at the same level, unless an outer one comes first. */
function siblingOf(lines: readonly Line[], from: number, step: 1 | -1): Line | undefined {
  const indent = lines[from]?.indent ?? 0;
  for (let index = from + step, line = lines[index]; line && line.column >= indent; line = lines[(index += step)]) {
    if (line.content !== HOLE && (line.indent === indent || line.column === indent)) return line;
  }
  return undefined;
}
