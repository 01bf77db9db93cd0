import { setTimeout as pause } from "node:timers/promises";
import { CodeLensRefreshRequest, type CancellationToken, type CodeLens } from "vscode-languageserver";
import type { Span } from "../base/span";
import { lensesIn, type Lens } from "../ide/lenses";
import { inTurns } from "../project/slices";
import type { Client } from "./client";
import { spanMapper } from "./last-findings";
import { StaleNotice } from "./progress";
import { ClientSettings } from "./settings";

/** Lenses wait this long after a request, so that a burst of typing has only its diagnostics to pay for. */
const PAUSE_MS = 150;

/** The code lenses, and telling the client when to ask again. */
export class Lenses {
  private readonly shown = new Map<string, { text: string; lenses: readonly Lens[] }>();
  private readonly refresh = new StaleNotice(() => {
    this.client.connection.sendRequest(CodeLensRefreshRequest.type).catch(this.warn);
  });

  constructor(
    private readonly client: Client,
    private readonly settings: ClientSettings,
  ) {}

  /** To be called after any file has changed, since a lens counts what is in other files. */
  changed(): void {
    if (this.client.capabilities.workspace?.codeLens?.refreshSupport) this.refresh.changed();
  }

  async in(file: string, token: CancellationToken): Promise<CodeLens[]> {
    await Promise.all([this.settings.loaded, pause(PAUSE_MS)]);
    this.refresh.answered();
    if (!this.settings.hasLenses || token.isCancellationRequested) return [];
    const { workspace, options } = this.client;
    const [command, uri] = [options.placementCommand ?? "", this.client.uriOf(file)];
    return (await this.steadyIn(file)).flatMap(({ at, title, name, cluster, isOfWorkloads }) => {
      const [range, wish] = [workspace.rangeOf(at), { uri, filter: name && workspace.mask.data(name), cluster }];
      const count = { range, command: { title, command, arguments: command ? [wish] : undefined } };
      if (!isOfWorkloads || options.whyCommand === undefined) return count;
      const asked = { uri, filter: wish.filter, line: range.start.line };
      return [count, { range, command: { title: "why?", command: options.whyCommand, arguments: [asked] } }];
    });
  }

  /** While a half-typed line breaks a document, its last lenses stay, or the text below them would jump. */
  private async steadyIn(file: string): Promise<readonly Lens[]> {
    const { client, shown } = this;
    const { workspace } = client;
    const [text, last] = [workspace.textOf(file), shown.get(file)];
    const isBroken =
      last?.lenses.length &&
      (await inTurns(() => workspace.inspectAround(file))).skipped.some(({ unreadable }) => unreadable?.file === file);
    const lenses = isBroken ? moved(last.lenses, spanMapper(file, last.text, text)) : await lensesIn(workspace, file);
    shown.set(file, { text, lenses });
    for (const each of shown.keys()) if (client.versionOf(each) === undefined) shown.delete(each);
    return lenses;
  }

  private readonly warn = (error: unknown): void =>
    this.client.connection.console.warn(`Code lenses: ${String(error)}`);
}

function moved(lenses: readonly Lens[], move: (span: Span) => Span | undefined): Lens[] {
  return lenses.flatMap((lens) => {
    // A new line above may begin just as this one does, so its end is the surer mark.
    const at = move({ ...lens.at, start: lens.at.end });
    return at ? { ...lens, at } : [];
  });
}
