// Splits rendered YAML into lines that know their parent. Unknown text, a "hole", becomes a word so that it parses.
import { memoizeByText } from "../../../base/memoize";
import { linesOf, PieceIndex, stringOf } from "../../../base/pieces";
import type { Span } from "../../../base/span";
import { isEmpty, newPiece, type Piece, type Text } from "../evaluate/datum";
import { actionsOf, partOf, spanOfPiece } from "../evaluate/text";

/** The YAML reader takes this for a placeholder, and so for unknown. */
export const HOLE = "__unknown__";

const KEY = /^((?:- +)*)(?:["']?([^\s"':#][^"':#]*)["']?:(?=\s|$))?/;

/** Neither blank nor a comment. */
export interface Line {
  readonly pieces: Text;
  /** Without its indentation. */
  readonly content: string;
  readonly indent: number;
  /** The column of its key, which a dash moves to the right. */
  readonly column: number;
  readonly key?: string;
  /** The line that it is nested in. A line that is only a hole has no known indentation, and is never a parent. */
  readonly parent?: Line;
}

type Shape = Pick<Line, "content" | "indent" | "column" | "key">;

const shapeOf = memoizeByText((line): Shape | "blank" | "marker" => {
  const text = line.replace(/^\r?\n/, "");
  const content = text.trim();
  if (content === "" || content.startsWith("#")) return "blank";
  if (/^---(\s|$)/.test(text)) return "marker";
  const [indent, [, dashes = "", key] = []] = [text.search(/\S/), KEY.exec(content) ?? undefined];
  return { content, indent, column: indent + dashes.length, key };
}, 4000);

/** The lines of each YAML document. */
export function documentsIn(rendered: Text): Line[][] {
  let lines: Line[] = [];
  const documents = [lines];
  let last: Line | undefined;
  for (const written of linesOf(rendered, partOf)) {
    const pieces = written.some(isHole) ? fillHoles(written) : written;
    const shape = shapeOf(stringOf(pieces));
    if (shape === "blank") continue;
    if (shape === "marker") {
      documents.push((lines = []));
      last = undefined;
      continue;
    }
    const { content, indent, column, key } = shape;
    const line = { pieces, content, indent, column, key, parent: last };
    while (line.parent && !isInside(line, line.parent)) line.parent = line.parent.parent;
    lines.push(line);
    if (content !== HOLE) last = line;
  }
  return documents;
}

/** The same, but an empty value stays empty, and is not taken for one that the user has yet to supply. */
export function printedDocumentsIn(rendered: Text): Line[][] {
  return documentsIn(rendered.filter((piece) => !isHole(piece) || piece.of?.kind === "unknown"));
}

/** Whether a line belongs to the value of another's key. A list may stand level with its key. */
export function isBelow(line: Line, key: Line): boolean {
  if (line.indent !== key.column) return line.indent > key.column;
  return line.content === HOLE || /^[-\]}]( |$)/.test(line.content);
}

/** Like `isBelow`, but also for the further fields of a list entry that begins on the parent's line. */
function isInside(line: Line, parent: Line): boolean {
  const isEntry = parent.content.startsWith("-");
  return line.indent > parent.indent || (!isEntry && isBelow(line, parent));
}

/** The line of the key that a path of field names leads to. */
export function lineAt(lines: readonly Line[], path: readonly string[]): Line | undefined {
  let found: Line | undefined;
  for (const name of path) {
    const parent = found;
    found = lines.find((line) => line.key === name && line.parent === parent);
    if (!found) break;
  }
  return found;
}

/** The column at which a key's fields or entries start, or would. */
export function innerColumn(lines: readonly Line[], key: Line): number {
  return lines.find((line) => line.parent === key && line.content !== HOLE)?.indent ?? key.column + 2;
}

/** The piece that a line's key, or its text if it has none, begins in, and where that is written. */
export function headOf({ pieces, column, key }: Line): { readonly piece?: Piece; readonly span?: Span } {
  const index = new PieceIndex(pieces, spanOfPiece);
  const start = column + (/^\r?\n/.exec(stringOf(pieces))?.[0].length ?? 0);
  return { piece: index.firstIn(start, start + 1), span: index.locate(start, start + (key?.length ?? 1)) };
}

/** An empty value is one that the user has yet to supply, so it is no more known than the rest. */
export function isHole({ of, dumped, text }: Piece): boolean {
  return of !== undefined && (of.kind === "unknown" || (!dumped && text === "" && isEmpty(of) === true));
}

function fillHoles(line: Text): Text {
  const pieces: Piece[] = [];
  let before = "";
  for (const piece of withoutTrailingHoles(line)) {
    // Several in a row are one.
    const text = !isHole(piece) ? piece.text : before.endsWith(HOLE) ? "" : HOLE;
    if (text === piece.text) pieces.push(piece);
    else {
      // Right after a colon, it is a value that starts on the next line.
      if (text === HOLE && /^[\s-]*[\w./-]+:$/.test(before)) pieces.push(newPiece(" "));
      pieces.push({ text, written: undefined, of: piece.of, dumped: piece.dumped, via: piece.via });
    }
    before += text;
  }
  return pieces;
}

/**
 * Drops the holes after a complete value. What another action prints there must begin with a line break, or the chart
 * is broken.
 */
function withoutTrailingHoles(line: Text): Text {
  const end = line.findLastIndex((piece) => piece.text !== "" && !isHole(piece)) + 1;
  const value = line.slice(0, end).findLast(({ dumped, of }) => dumped ?? of?.sampled);
  const printer = value && actionsOf(value)[0];
  if (!printer || /[\s:]$/.test(line[end - 1]?.text ?? "")) return line;
  return line.filter((piece, index) => index < end || actionsOf(piece).includes(printer));
}
