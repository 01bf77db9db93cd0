import {
  CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionClientCapabilities,
  type CompletionItem,
  type CompletionList,
} from "vscode-languageserver";
import type { Completion } from "../ide/completion/complete";
import type { Workspace } from "../project/workspace";
import type { Markup } from "./markup";
import { narrowed } from "./protocol";

export const COMPLETION_TRIGGERS = [" ", '"', ":"];

const KINDS = {
  field: CompletionItemKind.Property,
  choice: CompletionItemKind.EnumMember,
  text: CompletionItemKind.Value,
  entry: CompletionItemKind.Snippet,
};

export function completionItems(
  { replaces, typed, suggestions, repairs }: Completion,
  workspace: Workspace,
  markup: Markup,
  { completionItem }: CompletionClientCapabilities = {},
): CompletionItem[] | CompletionList {
  const range = workspace.rangeOf(replaces);
  const additionalTextEdits = repairs.map((repair) => ({ range: workspace.rangeOf(repair), newText: repair.text }));
  const { mask } = workspace;
  const shown = suggestions.filter(({ label }) => mask.data(label) === label);
  const items = shown.map(({ kind, label, detail, about, insertion: { text, after = "" } }, index): CompletionItem => {
    const isSnippet = after !== "" && completionItem?.snippetSupport === true;
    return {
      label,
      kind: KINDS[kind],
      detail,
      documentation: about.length > 0 ? markup.print([about], replaces.file) : undefined,
      sortText: String(index).padStart(5, "0"),
      // A whole entry is also wanted by whoever starts to type its first word.
      filterText: kind === "entry" ? `${label} key toleration` : undefined,
      textEdit: { range, newText: isSnippet ? `${inSnippet(text)}$0${inSnippet(after)}` : text + after },
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      insertTextMode: InsertTextMode.asIs,
      additionalTextEdits: repairs.length > 0 ? additionalTextEdits : undefined,
    };
  });
  if (!suggestions.some(({ kind }) => kind === "choice" || kind === "text")) return items;
  // The editor has to ask again at each keystroke, and not filter by itself.
  return { isIncomplete: true, items: narrowed(items, typed, ({ kind }) => kind === KINDS.text) };
}

function inSnippet(text: string): string {
  return text.replace(/[$}\\]/g, "\\$&");
}
