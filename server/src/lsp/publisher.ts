import { createHash } from "node:crypto";
import type {
  Diagnostic,
  DocumentDiagnosticReport,
  PreviousResultId,
  WorkspaceDiagnosticReport,
} from "vscode-languageserver";
import type { Diagnostics } from "./checker";
import type { Client } from "./client";

/** Tells the client what has changed since it was last told. */
export class Publisher {
  private published = new Map<string, { id: string; version: number | undefined }>();

  constructor(private readonly client: Client) {}

  /** Otherwise the client pulls them. */
  get isPushing(): boolean {
    return this.client.options.pushDiagnostics || !this.client.capabilities.textDocument?.diagnostic;
  }

  show(diagnostics: Diagnostics): void {
    const { client } = this;
    const published: typeof this.published = new Map();
    let isUnasked = false;
    for (const uri of new Set([...this.published.keys(), ...diagnostics.keys()])) {
      const items = diagnostics.get(uri) ?? [];
      const [last, now] = [this.published.get(uri), { id: idOf(items), version: client.versionOf(client.fileOf(uri)) }];
      if (diagnostics.has(uri)) published.set(uri, now);
      const [isNews, isEdited] = [now.id !== (last?.id ?? idOf([])), now.version !== last?.version];
      // A client asks by itself about a document that it has edited.
      isUnasked ||= isNews && !isEdited;
      if (this.isPushing && (isNews || isEdited))
        void client.connection.sendDiagnostics({ uri, version: now.version, diagnostics: items });
    }
    this.published = published;
    if (isUnasked && !this.isPushing && client.capabilities.workspace?.diagnostics?.refreshSupport)
      void client.connection.languages.diagnostics.refresh();
  }

  /** Leaves the other files as they are. A client that pulls gets it with them. */
  showOne(uri: string, diagnostics: Diagnostic[]): void {
    if (!this.isPushing) return;
    const version = this.client.versionOf(this.client.fileOf(uri));
    this.published.set(uri, { id: idOf(diagnostics), version });
    void this.client.connection.sendDiagnostics({ uri, version, diagnostics });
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
      version: this.client.versionOf(this.client.fileOf(uri)) ?? null,
    }));
    return { items };
  }

  /** The spelling of the URI that the diagnostics are kept under. */
  private known(uri: string): string {
    const file = this.client.fileOf(uri);
    return file === undefined ? uri : this.client.uriOf(file);
  }
}

function idOf(items: readonly Diagnostic[]): string {
  return createHash("sha256").update(JSON.stringify(items)).digest("base64url");
}
