// VS Code makes an edit even in a file that it holds read-only, and then never saves it. Its API tells of such a
// file only in that it does not become unsaved.
import { Disposable, Range, Uri, workspace, WorkspaceEdit, type TextDocument } from "vscode";
import {
  TextDocumentEdit,
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditResult,
} from "vscode-languageclient/node";

/** Has `apply` make the server's edit, and takes it back if one of its files is read-only. */
export async function applyWhole(
  { edit }: ApplyWorkspaceEditParams,
  apply: () => Promise<ApplyWorkspaceEditResult>,
): Promise<ApplyWorkspaceEditResult> {
  const uris = new Set(
    edit.documentChanges?.flatMap((change) =>
      TextDocumentEdit.is(change) ? Uri.parse(change.textDocument.uri).toString() : [],
    ),
  );
  const before = new Map<TextDocument, string>();
  const remember = (document: TextDocument): unknown =>
    uris.has(document.uri.toString()) && before.set(document, document.getText());
  workspace.textDocuments.forEach(remember);
  // Auto save may be quicker than the answer, so what counts is whether a file was unsaved at any time.
  const unsaved = new Set<TextDocument>();
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument(remember),
    workspace.onDidChangeTextDocument(({ document }) => document.isDirty && unsaved.add(document)),
  );
  const result = await apply().finally(() => void listeners.dispose());

  const readOnly = [...before.keys()].find((document) => !document.isDirty && !unsaved.has(document));
  if (!result.applied || !readOnly) return result;
  const undoing = new WorkspaceEdit();
  for (const [document, text] of before)
    if (!document.isClosed) undoing.replace(document.uri, new Range(0, 0, document.lineCount, 0), text);
  await workspace.applyEdit(undoing);
  return { applied: false, failureReason: `${workspace.asRelativePath(readOnly.uri)} is read-only` };
}
