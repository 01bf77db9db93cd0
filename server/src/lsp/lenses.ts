import { setTimeout as pause } from "node:timers/promises";
import {
  type CancellationToken,
  type ClientCapabilities,
  type CodeLens,
  CodeLensRefreshRequest,
  type Connection,
  DidChangeConfigurationNotification,
} from "vscode-languageserver";
import { lensesIn } from "../features/lenses";
import type { Workspace } from "../workspace/workspace";
import type { OpenDocuments } from "./documents";
import type { InitializationOptions, Settings } from "./protocol";

const SECTION = "taintlint";

/** Lenses wait this long after a request or a change, so that a burst of typing has only its diagnostics to pay for. */
const PAUSE_MS = 150;

/** The code lenses, their setting, and telling the client when to ask again. */
export class Lenses {
  private isEnabled: boolean;
  private configured: Promise<void> = Promise.resolve();
  private wasAsked = false;
  private refresh?: NodeJS.Timeout;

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
    if (!this.wasAsked || !this.client?.codeLens?.refreshSupport) return;
    clearTimeout(this.refresh);
    this.refresh = setTimeout(() => {
      this.wasAsked = false;
      this.connection.sendRequest(CodeLensRefreshRequest.type).catch(this.warn);
    }, 2 * PAUSE_MS).unref();
  }

  async in(file: string, token: CancellationToken): Promise<CodeLens[]> {
    await Promise.all([this.configured, pause(PAUSE_MS)]);
    this.wasAsked = true;
    if (!this.isEnabled || token.isCancellationRequested) return [];
    const { placementCommand } = this.options;
    const uri = this.documents.uriOf(file);
    return (await lensesIn(this.workspace, file)).map(({ at, title, name: filter }) => ({
      range: this.workspace.rangeOf(at),
      command: { title, command: placementCommand ?? "", arguments: placementCommand ? [{ uri, filter }] : undefined },
    }));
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
