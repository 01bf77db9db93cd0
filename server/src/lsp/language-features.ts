import {
  CompletionItemKind,
  CompletionTriggerKind,
  InsertTextFormat,
  InsertTextMode,
  LSPErrorCodes,
  ResponseError,
  type CompletionItem,
  type CompletionList,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import type { Span } from "../base/span";
import { isReadOnly } from "../host/disk";
import { completeAt, type Completion } from "../ide/completion/complete";
import { hoverAt } from "../ide/hover";
import { definitionsAt, referencesAt } from "../ide/navigation";
import { spanName } from "../ide/prose";
import { renamableAt, rename } from "../ide/rename/rename";
import { RenameRefused } from "../ide/rename/uses";
import { inTurns, withRightOfWay } from "../project/slices";
import type { Workspace } from "../project/workspace";
import type { Client } from "./client";
import { editFor } from "./convert";
import type { Lenses } from "./lenses";
import { Markup } from "./markup";
import { narrowed } from "./protocol";

/** LSP's word for no answer is null. */
type Reply<T> = Promise<NonNullable<Awaited<T>> | null>;

/** Connects LSP's requests about a place in a document to the features of ide/, and returns their capabilities. */
export function serveLanguageFeatures(client: Client, lenses: Lenses): ServerCapabilities {
  const { connection, workspace } = client;
  const supports = client.capabilities.textDocument;
  const forHover = new Markup(workspace, client, supports?.hover?.contentFormat);
  const forItems = new Markup(workspace, client, supports?.completion?.completionItem?.documentationFormat);

  const at = <Result>(params: TextDocumentPositionParams, answer: (point: Span) => Result): Reply<Result> =>
    withRightOfWay(() =>
      answerFor(params.textDocument.uri, client, (file) => {
        const offset = workspace.offsetOf(file, params.position);
        return answer({ file, start: offset, end: offset });
      }),
    );

  connection.onHover((params) =>
    at(params, async (point) => {
      const hover = await hoverAt(workspace, point);
      return hover && { range: workspace.rangeOf(hover.at), contents: forHover.print(hover.sections, point.file) };
    }),
  );
  connection.onCompletion((params) =>
    at(params, async (point) => {
      const isUnasked = params.context?.triggerKind === CompletionTriggerKind.TriggerCharacter;
      const completion = await completeAt(workspace, point, isUnasked);
      return completion
        ? completionItems(completion, workspace, forItems, supports?.completion?.completionItem?.snippetSupport)
        : [];
    }),
  );
  connection.onDefinition((params) =>
    at(params, async (point) => (await definitionsAt(workspace, point)).map(client.locationOf)),
  );
  connection.onReferences(({ context, ...params }) =>
    at(params, async (point) =>
      (await referencesAt(workspace, point, context.includeDeclaration)).map(client.locationOf),
    ),
  );
  connection.onPrepareRename((params) =>
    at(params, (point) => {
      const renamable = renamableAt(workspace, point);
      return renamable && { range: workspace.rangeOf(renamable.at), placeholder: renamable.key };
    }),
  );
  connection.onRenameRequest((params) => {
    // An edit to a file that is not open has no version, so it must not depend on the watcher having caught up.
    workspace.files.forget(() => true);
    return at(params, async (point) => {
      const renamable = renamableAt(workspace, point);
      const changes = renamable && (await rename(workspace, renamable, params.newName));
      const locked = changes?.find(({ file }) => isReadOnly(file));
      if (locked)
        throw new RenameRefused(`it is used at ${spanName(workspace, locked, point.file)}, in a read-only file`);
      return changes && editFor(changes, client);
    });
  });
  connection.onCodeLens(({ textDocument: { uri } }, token) => answerFor(uri, client, (file) => lenses.in(file, token)));
  return {
    hoverProvider: true,
    completionProvider: { triggerCharacters: [" ", '"', ":"] },
    definitionProvider: true,
    referencesProvider: true,
    renameProvider: supports?.rename?.prepareSupport ? { prepareProvider: true } : true,
    codeLensProvider: { resolveProvider: false },
  };
}

/** An answer may wait for other files. If a buffer is edited meanwhile, its offsets cannot be trusted. */
async function answerFor<T>(uri: string, client: Client, answer: (file: string) => T): Reply<T> {
  const file = client.fileOf(uri);
  if (file === undefined) return null;
  const version = client.versionOf(file);
  try {
    while (client.versionOf(file) === version) {
      const { edits } = client;
      await client.workspace.prepare([file]);
      const result = await inTurns(() => answer(file));
      if (client.edits === edits) return result ?? null;
    }
  } catch (error) {
    if (!(error instanceof RenameRefused)) throw error;
    const reason = client.workspace.mask.prose(error.message);
    throw new ResponseError(LSPErrorCodes.RequestFailed, `The key cannot be renamed: ${reason}.`);
  }
  throw new ResponseError(LSPErrorCodes.ContentModified, "The document has changed.");
}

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
  takesSnippets = false,
): CompletionItem[] | CompletionList {
  const range = workspace.rangeOf(replaces);
  const additionalTextEdits = repairs.map((repair) => ({ range: workspace.rangeOf(repair), newText: repair.text }));
  const shown = suggestions.filter(({ label }) => workspace.mask.data(label) === label);
  const items = shown.map(({ kind, label, detail, about, insertion: { text, after = "" } }, index): CompletionItem => {
    const isSnippet = after !== "" && takesSnippets;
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
