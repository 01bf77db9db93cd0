import { setTimeout as pause } from "node:timers/promises";
import {
  CodeLensRefreshRequest,
  DidChangeConfigurationNotification,
  type CancellationToken,
  type ClientCapabilities,
  type CodeLens,
  type Connection,
} from "vscode-languageserver";
import type { Span } from "../base/span";
import { lensesIn, type Lens } from "../ide/lenses";
import type { Workspace } from "../project/workspace";
import type { OpenDocuments } from "./documents";
import { spanMapper } from "./last-findings";
import { StaleNotice } from "./progress";
import type { InitializationOptions, Settings } from "./protocol";

const SECTION = "taintlint";

/** Lenses wait this long after a request, so that a burst of typing has only its diagnostics to pay for. */
const PAUSE_MS = 150;

/** The code lenses, their setting, and telling the client when to ask again. */
export class Lenses {
  private isEnabled: boolean;
  private configured: Promise<void> = Promise.resolve();
  private readonly shown = new Map<string, { text: string; lenses: readonly Lens[] }>();
  private readonly refresh = new StaleNotice(() => {
    this.connection.sendRequest(CodeLensRefreshRequest.type).catch(this.warn);
  });

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly documents: OpenDocuments,
    private readonly client: ClientCapabilities["workspace"],
    private readonly options: InitializationOptions,
  ) {
    this.isEnabled = options.codeLens?.enabled !== false;
  }

  start(): void {
    const { connection, client } = this;
    connection.onDidChangeConfiguration(({ settings }) =>
      this.configure((settings as Record<string, unknown> | null)?.[SECTION]),
    );
    if (client?.didChangeConfiguration?.dynamicRegistration)
      connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }).catch(this.warn);
    this.configure(undefined);
  }

  /** To be called after any file has changed, since a lens counts what is in other files. */
  changed(): void {
    if (this.client?.codeLens?.refreshSupport) this.refresh.changed();
  }

  async in(file: string, token: CancellationToken): Promise<CodeLens[]> {
    await Promise.all([this.configured, pause(PAUSE_MS)]);
    this.refresh.answered();
    if (!this.isEnabled || token.isCancellationRequested) return [];
    const { placementCommand } = this.options;
    const uri = this.documents.uriOf(file);
    const lenses = await this.steadyIn(file);
    const { mask } = this.workspace;
    return lenses.map(({ at, title, name }) => {
      const given = placementCommand ? [{ uri, filter: name && mask.data(name) }] : undefined;
      return {
        range: this.workspace.rangeOf(at),
        command: { title, command: placementCommand ?? "", arguments: given },
      };
    });
  }

  /** While a half-typed line breaks a document, its last lenses stay, or the text below them would jump. */
  private async steadyIn(file: string): Promise<readonly Lens[]> {
    const { workspace, documents, shown } = this;
    const [text, last] = [workspace.textOf(file), shown.get(file)];
    const isBroken =
      last?.lenses.length && workspace.inspectAround(file).skipped.some(({ unreadable }) => unreadable?.file === file);
    const lenses = isBroken ? moved(last.lenses, spanMapper(file, last.text, text)) : await lensesIn(workspace, file);
    shown.set(file, { text, lenses });
    for (const each of shown.keys()) if (documents.versionOf(each) === undefined) shown.delete(each);
    return lenses;
  }

  /** A client sends its settings along, or waits to be asked. */
  private configure(sent: unknown): void {
    const asked = this.client?.configuration ? this.connection.workspace.getConfiguration(SECTION) : undefined;
    this.configured = Promise.resolve(asked).then((settings: unknown) => {
      const given = [settings, sent, this.options].map(
        (each) => (each as Settings | null | undefined)?.codeLens?.enabled,
      );
      const isEnabled = given.find((each) => typeof each === "boolean") ?? true;
      if (isEnabled !== this.isEnabled) this.changed();
      this.isEnabled = isEnabled;
    }, this.warn);
  }

  private readonly warn = (error: unknown): void => this.connection.console.warn(`Code lenses: ${String(error)}`);
}

function moved(lenses: readonly Lens[], move: (span: Span) => Span | undefined): Lens[] {
  return lenses.flatMap((lens) => {
    // A new line above may begin just as this one does, so its end is the surer mark.
    const at = move({ ...lens.at, start: lens.at.end });
    return at ? { ...lens, at } : [];
  });
}
