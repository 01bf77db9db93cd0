// Where a point of some YAML stands, told from the lines above it. The text need not parse.
import { columnOf, lineStart } from "../../../base/lines";

export interface PrintPosition {
  readonly column: number;
  /** The key whose value it is, or would be if it were indented enough. */
  readonly key: Key;
  /** The column of the dashes between the key and here, if there are any. */
  readonly dashes?: number;
  /** It follows a dash on its own line. */
  readonly isEntry: boolean;
}

interface Key {
  readonly name: string;
  readonly column: number;
  readonly isOnSameLine: boolean;
}

const BARE_KEY = /^(\s*(?:- +)*)["']?([\w./-]+)["']?:\s*(#.*)?$/;
const NO_KEY: Key = { name: "", column: -1, isOnSameLine: false };

/** Undefined in the middle of a value or a comment. */
export function placeAt(text: string, offset: number): PrintPosition | undefined {
  const column = columnOf(text, offset);
  const before = text.slice(offset - column, offset);
  if (/^ *(- +)?$/.test(before))
    return { column, isEntry: before.includes("-"), ...keyAbove(text, offset - column, before.search(/-|$/)) };
  const key = before.includes("#") ? undefined : keyOf(before, true);
  return key && { column, key, isEntry: false };
}

/** For what begins at `column` of the line at `line`. */
export function keyAbove(text: string, line: number, column: number): Pick<PrintPosition, "key" | "dashes"> {
  let dashes: number | undefined;
  let least = Infinity;
  for (const { content, indentation } of outerLines(text, line)) {
    const key = keyOf(content, false);
    if (key && (least === Infinity || key.column <= Math.min(column, dashes ?? least))) return { key, dashes };
    if (content[indentation] === "-") dashes = indentation;
    least = indentation;
  }
  return { key: NO_KEY };
}

export function isInBlockText(text: string, offset: number): boolean {
  let least = columnOf(text, offset);
  for (const { content, indentation } of outerLines(text, lineStart(text, offset))) {
    if (indentation < least && /[:-] +[|>][-+\d]*( +#.*)?$/.test(content)) return true;
    least = Math.min(least, indentation);
    if (least === 0) break;
  }
  return false;
}

/** Upwards, each line that is indented no further than any that has come before it. */
function* outerLines(text: string, from: number): Iterable<{ content: string; indentation: number }> {
  let least = Infinity;
  for (let end = from; end > 0; end = lineStart(text, end - 1)) {
    const content = text.slice(lineStart(text, end - 1), end).trimEnd();
    const indentation = content.search(/\S/);
    if (indentation < 0 || content[indentation] === "#" || indentation > least) continue;
    least = indentation;
    yield { content, indentation };
  }
}

function keyOf(line: string, isOnSameLine: boolean): Key | undefined {
  const [, lead = "", name] = BARE_KEY.exec(line) ?? [];
  return name === undefined ? undefined : { name, column: lead.length, isOnSameLine };
}
