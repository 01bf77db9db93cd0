import { NotChecked } from "../values/limits";
import { lineEnd } from "../values/lines";
import type { Source } from "../values/source";
import type { Range } from "../values/span";

export interface Token extends Range {
  readonly text: string;
}

export interface RawAction extends Range {
  readonly trimsBefore: boolean;
  readonly trimsAfter: boolean;
  /** None in a comment. */
  readonly tokens?: readonly Token[];
}

const OPEN = /\{\{(-[ \t\r\n])?/y;
const CLOSE = /(\s+-)?\s*\}\}/y;
const COMMENT = /\/\*[^]*?\*\//y;
const TOKEN =
  /\s*("(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'|:=|[|(),=]|[-+]?\.?\d(?:[eEpP][-+]|[\w.])*|[$.][\p{L}\p{N}_]*|[\p{L}_][\p{L}\p{N}_]*)/uy;

export function syntaxError(source: Source, offset: number, cause: string): NotChecked {
  const at = source.locate(offset, lineEnd(source.text, offset));
  return new NotChecked(`this is not a valid template (${cause})`, at, source.locate(0, source.text.length));
}

/** The first action at or after `from`. Throws `NotChecked`. */
export function nextAction(source: Source, from: number): RawAction | undefined {
  const { text } = source;
  const start = text.indexOf("{{", from);
  if (start < 0) return undefined;
  let offset = start;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };

  const trimsBefore = take(OPEN)?.[1] !== undefined;
  const tokens: Token[] | undefined = take(COMMENT) ? undefined : [];
  for (;;) {
    const close = take(CLOSE);
    if (close) return { start, end: offset, trimsBefore, trimsAfter: close[1] !== undefined, tokens };
    const token = tokens && take(TOKEN)?.[1];
    if (!tokens || token === undefined)
      throw syntaxError(source, start, "this action is not closed, or has a stray character");
    tokens.push({ text: token, start: offset - token.length, end: offset });
  }
}
