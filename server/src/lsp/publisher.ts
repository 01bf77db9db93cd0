import { createHash } from "node:crypto";
import type {
  Connection,
  Diagnostic,
  DocumentDiagnosticReport,
  PreviousResultId,
  WorkspaceDiagnosticReport,
} from "vscode-languageserver";
import type { Diagnostics } from "./checker";
import type { OpenDocuments } from "./documents";

export type DiagnosticMode = "push" | "pull" | "pull-with-refresh";

/** Tells the client what has changed since it was last told. */
export class Publisher {
  private published = new Map<string, { id: string; version: number | undefined }>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: OpenDocuments,
    readonly mode: DiagnosticMode,
  ) {}

  show(diagnostics: Diagnostics): void {
    const published: typeof this.published = new Map();
    let isUnasked = false;
    for (const uri of new Set([...this.published.keys(), ...diagnostics.keys()])) {
      const items = diagnostics.get(uri) ?? [];
      const [last, now] = [this.published.get(uri), { id: idOf(items), version: this.versionOf(uri) }];
      if (diagnostics.has(uri)) published.set(uri, now);
      const [isNews, isEdited] = [now.id !== (last?.id ?? idOf([])), now.version !== last?.version];
      // A client asks by itself about a document that it has edited.
      isUnasked ||= isNews && !isEdited;
      if (this.mode === "push" && (isNews || isEdited)) {
        void this.connection.sendDiagnostics({ uri, version: now.version, diagnostics: items });
      }
    }
    this.published = published;
    if (isUnasked && this.mode === "pull-with-refresh") void this.connection.languages.diagnostics.refresh();
  }

  documentReport(diagnostics: Diagnostics, uri: string, previousId: string | undefined): DocumentDiagnosticReport {
    const items = diagnostics.get(this.known(uri)) ?? [];
    const resultId = idOf(items);
    return resultId === previousId ? { kind: "unchanged", resultId } : { kind: "full", resultId, items };
  }

  workspaceReport(diagnostics: Diagnostics, previous: readonly PreviousResultId[]): WorkspaceDiagnosticReport {
    const previousIds = new Map(previous.map(({ uri, value }) => [this.known(uri), value]));
    const items = [...new Set([...previousIds.keys(), ...diagnostics.keys()])].map((uri) => ({
      ...this.documentReport(diagnostics, uri, previousIds.get(uri)),
      uri,
      version: this.versionOf(uri) ?? null,
    }));
    return { items };
  }

  private known(uri: string): string {
    const file = this.documents.fileOf(uri);
    return file === undefined ? uri : this.documents.uriOf(file);
  }

  private versionOf(uri: string): number | undefined {
    const file = this.documents.fileOf(uri);
    return file === undefined ? undefined : this.documents.versionOf(file);
  }
}

function idOf(items: readonly Diagnostic[]): string {
  return createHash("sha256").update(JSON.stringify(items)).digest("base64url");
}
