import {
  CompletionTriggerKind,
  LSPErrorCodes,
  ResponseError,
  type ClientCapabilities,
  type Connection,
  type Location,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import type { Span } from "../base/span";
import { isReadOnly } from "../host/read-only";
import { completeAt } from "../ide/completion/complete";
import { hoverAt } from "../ide/hover";
import { definitionsAt, referencesAt } from "../ide/navigation";
import { spanName } from "../ide/places";
import { RenameRefused } from "../ide/rename/refusal";
import { renamableAt, rename } from "../ide/rename/rename";
import type { Workspace } from "../project/workspace";
import { COMPLETION_TRIGGERS, completionItems } from "./completions";
import type { Converter } from "./convert";
import type { OpenDocuments } from "./documents";
import type { Lenses } from "./lenses";
import { Markup } from "./markup";

/** Connects LSP's requests about a place in a document to the features. */
export class LanguageFeatures {
  constructor(
    private readonly workspace: Workspace,
    private readonly documents: OpenDocuments,
    private readonly convert: Converter,
    private readonly lenses: Lenses,
    private readonly client: ClientCapabilities,
  ) {}

  get capabilities(): ServerCapabilities {
    return {
      hoverProvider: true,
      completionProvider: { triggerCharacters: COMPLETION_TRIGGERS },
      definitionProvider: true,
      referencesProvider: true,
      renameProvider: this.client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
      codeLensProvider: { resolveProvider: false },
    };
  }

  listen(connection: Connection): void {
    const { workspace, documents } = this;
    const client = this.client.textDocument;
    const forHover = new Markup(workspace, documents, client?.hover?.contentFormat);
    const forItems = new Markup(workspace, documents, client?.completion?.completionItem?.documentationFormat);
    const located = (spans: readonly Span[]): Location[] =>
      spans.map((span) => ({ uri: documents.uriOf(span.file), range: workspace.rangeOf(span) }));

    connection.onHover((params) =>
      this.at(params, async (point) => {
        const hover = await hoverAt(workspace, point);
        return hover && { range: workspace.rangeOf(hover.at), contents: forHover.print(hover.sections, point.file) };
      }),
    );
    connection.onCompletion((params) =>
      this.at(params, async (point) => {
        const completion = await completeAt(
          workspace,
          point,
          params.context?.triggerKind === CompletionTriggerKind.TriggerCharacter,
        );
        return completion ? completionItems(completion, workspace, forItems, client?.completion) : [];
      }),
    );
    connection.onDefinition((params) =>
      this.at(params, async (point) => located(await definitionsAt(workspace, point))),
    );
    connection.onReferences((params) =>
      this.at(params, async (point) =>
        located(await referencesAt(workspace, point, params.context.includeDeclaration)),
      ),
    );
    connection.onPrepareRename((params) =>
      this.at(params, (point) => {
        const renamable = renamableAt(workspace, point);
        return renamable && { range: workspace.rangeOf(renamable.at), placeholder: renamable.key };
      }),
    );
    connection.onRenameRequest((params) => {
      // An edit to a file that is not open has no version, so it must not depend on the watcher having caught up.
      workspace.files.forget(() => true);
      return this.at(params, async (point) => {
        const renamable = renamableAt(workspace, point);
        const changes = renamable && (await rename(workspace, renamable, params.newName));
        const locked = changes?.find(({ file }) => isReadOnly(file));
        if (locked)
          throw new RenameRefused(`it is used at ${spanName(workspace, locked, point.file)}, in a read-only file`);
        return changes && this.convert.edit(changes);
      });
    });
    connection.onCodeLens(({ textDocument }, token) => this.in(textDocument, (file) => this.lenses.in(file, token)));
  }

  private at<Result>(
    { textDocument, position }: TextDocumentPositionParams,
    answer: (point: Span) => Result | Promise<Result>,
  ): Promise<Result | null> {
    return this.in(textDocument, (file) => {
      const offset = this.workspace.offsetOf(file, position);
      return answer({ file, start: offset, end: offset });
    });
  }

  /** An answer may wait for other files. If a buffer is edited meanwhile, its offsets cannot be trusted. */
  private async in<Result>(
    { uri }: TextDocumentIdentifier,
    answer: (file: string) => Result | Promise<Result>,
  ): Promise<Result | null> {
    const { workspace, documents } = this;
    const file = documents.fileOf(uri);
    if (file === undefined) return null;
    const version = documents.versionOf(file);
    try {
      while (documents.versionOf(file) === version) {
        const { edits } = documents;
        await workspace.prepare([file]);
        const result = await answer(file);
        if (documents.edits === edits) return result ?? null;
      }
    } catch (error) {
      if (!(error instanceof RenameRefused)) throw error;
      const reason = workspace.mask.prose(error.message);
      throw new ResponseError(LSPErrorCodes.RequestFailed, `The key cannot be renamed: ${reason}.`);
    }
    throw new ResponseError(LSPErrorCodes.ContentModified, "The document has changed.");
  }
}
