import { CompletionItem, CompletionItemKind, CompletionList, Range, type Position, type TextDocument } from "vscode";
import type { CompletionMiddleware } from "vscode-languageclient/node";
import { narrowed } from "../../server/src/lsp/protocol";

/** A list of values from the server, and the state of the document that it was made for. */
interface Answer {
  readonly list: CompletionList;
  readonly word: Range;
  readonly document: TextDocument;
  readonly version: number;
  readonly position: Position;
  readonly line: string;
}

/**
 * Narrows the server's list of values as the word grows, without asking again. While VS Code waits for a new list it
 * keeps the old one open, and Enter would replace the word with a stale suggestion.
 */
export function narrowingMiddleware(): CompletionMiddleware["provideCompletionItem"] {
  let last: Answer | undefined;
  return async (document, position, context, token, next) => {
    const added = last?.document === document ? addedSince(last, position) : 0;
    if (last && added > 0) {
      const range = last.word.with({ end: last.word.end.translate(0, added) });
      const typed = document.getText(range.with({ end: position }));
      const items = narrowed(last.list.items, typed, ({ kind }) => kind === CompletionItemKind.Value);
      for (const item of items) item.range = range;
      return withoutFallback(new CompletionList(items, true));
    }
    const asked = { document, version: document.version, position, line: document.lineAt(position).text };
    const list = await next(document, position, context, token);
    if (!(list instanceof CompletionList)) return list;
    const word = list.items[0]?.range;
    if (word instanceof Range) last = { ...asked, list, word };
    return withoutFallback(list);
  };
}

/** How many characters of the word have been typed since an answer. 0 if anything else has happened. */
function addedSince({ document, version, position: before, line }: Answer, position: Position): number {
  if (position.line !== before.line || position.isBefore(before)) return 0;
  const added = document.getText(new Range(before, position));
  const expected = line.slice(0, before.character) + added + line.slice(before.character);
  const isOnlyTyped = document.lineAt(position).text === expected && document.version - version <= added.length;
  return isOnlyTyped && /^[\w./-]+$/.test(added) ? added.length : 0;
}

/** For an empty list VS Code offers the words of open files, as loosely matched. One that matches nothing stops that. */
function withoutFallback(list: CompletionList): CompletionList {
  if (!list.isIncomplete || list.items.length > 0) return list;
  const unmatched = new CompletionItem("-");
  unmatched.filterText = "\0";
  return new CompletionList([unmatched], true);
}
