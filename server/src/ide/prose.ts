// Text for the user, in parts. A shell prints it as Markdown or as plain text, so users' own text stays text.
import { relativePath } from "../base/paths";
import type { Span } from "../base/span";
import type { Workspace } from "../project/workspace";

export type Inline = string | { readonly code: string } | { readonly place: Span };
export type Line = readonly Inline[];

export interface Paragraph {
  readonly line: Line;
  /** A list below the line. */
  readonly items?: readonly Line[];
}

export type Prose = readonly Paragraph[];

const MOST_ITEMS = 8;

/** A template tag, for a line with parts in it. */
export function say(words: TemplateStringsArray, ...parts: readonly (Inline | Line)[]): Line {
  return words.flatMap((word, index) => [word, parts[index] ?? []].flat());
}

export function code(text: string): Inline {
  return { code: text };
}

/** A line and its list, which is cut with a count. None if there are no items. */
export function listing<Item>(line: Line, items: readonly Item[], show: (item: Item) => Line): Paragraph[] {
  const shown = items.length > MOST_ITEMS ? items.slice(0, MOST_ITEMS - 1) : items;
  const rest = shown.length < items.length ? [[`and ${items.length - shown.length} more`]] : [];
  return items.length === 0 ? [] : [{ line, items: [...shown.map(show), ...rest] }];
}

/** Such as `infra/main.tf:12`, relative to the scope of the file `near`. */
export function spanName(workspace: Workspace, at: Span, near: string = at.file): string {
  return `${relativePath(workspace.scopes.of(near).root, at.file)}:${workspace.rangeOf(at).start.line + 1}`;
}
