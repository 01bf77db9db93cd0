import { Disposable, Uri, workspace, type WebviewPanel } from "vscode";
import type { LanguageServer } from "../language-server";
import { frameOf } from "./frame";
import type { FromPage, ToPage } from "./messages";
import { clustersWith, filtersFor, openBeside, type Answer, type Location } from "./sources";
import { questionAbout, WhyFeed, type Question } from "./why-feed";

/** What the user has asked to see. */
export interface Wish {
  /** A file of the scope. */
  readonly uri?: string;
  /** A name. With none, the filters stay as they are. */
  readonly filter?: string;
  readonly cluster?: string;
  /** To be answered below the grid. */
  readonly question?: Question;
}

const STOPPED = 'The server has stopped, so the grid may be out of date. "taintlint: Restart Server" starts it again.';

/** Keeps the page of an open view current, and opens what it points at. */
export class PlacementPanel {
  /** Until the page has been told. */
  private wish?: Wish;
  private answer: Answer = { grids: [], places: [] };
  private readonly why: WhyFeed;
  /** What the page has. The numbers of places hold for one edition only. */
  private sent = { edition: 0, json: "" };
  private isOpen = true;
  private isReady = false;
  private stale = { grids: true, why: false };
  private isAsking = false;

  constructor(
    private readonly panel: WebviewPanel,
    private readonly server: LanguageServer,
    bundles: Uri,
    /** A file whose scope is shown beside those of the workspace. */
    private uri?: string,
  ) {
    this.why = new WhyFeed(server);
    const listeners = Disposable.from(
      workspace.onDidChangeTextDocument((change) => this.why.follow(change)),
      panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      panel.onDidChangeViewState(() => void this.catchUp()),
      server.onDidChangePlacement(() => this.refresh()),
      server.onDidChangeState((state) => {
        if (state === "running") this.refresh();
        if (state === "stopped") this.post({ type: "trouble", text: STOPPED });
      }),
    );
    panel.onDidDispose(() => {
      this.isOpen = false;
      listeners.dispose();
    });
    // A view that is restored has the options of the version that opened it, whose folder may be gone.
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [bundles] };
    panel.webview.html = frameOf(panel.webview, bundles);
  }

  show(wish: Wish): void {
    this.wish = wish;
    this.uri = wish.uri ?? this.uri;
    if (wish.question) this.why.ask(wish.question);
    this.panel.reveal();
    this.refresh();
  }

  private refresh(): void {
    this.stale = { grids: true, why: true };
    void this.catchUp();
  }

  /** One request at a time, and none for a view that is out of sight. */
  private async catchUp(): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    while ((this.stale.grids || this.stale.why) && this.isReady && this.isOpen && this.panel.visible) {
      const { uri, wish, stale } = this;
      this.stale = { grids: false, why: false };
      let subject = "grid";
      try {
        if (stale.grids) this.present(await this.server.request("taintlint/placement", { uri }), wish);
        subject = "answer";
        const shown = await this.why.answer();
        if (shown) this.post({ type: "why", ...shown });
      } catch (error) {
        this.post({ type: "trouble", text: `The ${subject} could not be made: ${messageOf(error)}` });
      }
    }
    this.isAsking = false;
  }

  private present(answer: Answer, wish: Wish | undefined): void {
    const grids = answer.grids.map((grid) => ({ ...grid, label: labelOf(grid.root) }));
    const json = JSON.stringify(grids);
    this.answer = answer;
    // Most edits only move places.
    if (json !== this.sent.json) {
      this.sent = { edition: this.sent.edition + 1, json };
      this.post({ type: "grids", grids, edition: this.sent.edition });
    }
    this.post({ type: "trouble", text: "" });
    if (!wish || wish !== this.wish) return;
    this.wish = undefined;
    const filters = wish.filter === undefined ? undefined : filtersFor(wish.filter, wish.uri, answer);
    const root = wish.uri === undefined ? undefined : answer.root;
    const clusters = wish.cluster === undefined ? clustersWith(wish.uri, answer) : [wish.cluster];
    this.post({ type: "show", uri: this.uri, root, clusters, filters });
  }

  private receive(message: FromPage): void {
    switch (message.type) {
      case "ready":
        // The page also loads anew when the view moves to another window.
        this.isReady = true;
        this.sent = { ...this.sent, json: "" };
        this.refresh();
        break;
      case "open":
        if (message.edition === this.sent.edition) this.open(this.answer.places[message.place], message.keepsFocus);
        break;
      case "openInWhy":
        this.open(this.why.placeOf(message.place, message.edition), false);
        break;
      case "why":
        if (message.edition !== this.sent.edition) break;
        this.why.ask(questionAbout(message, this.answer));
        this.stale.why = true;
        void this.catchUp();
        break;
      case "whyClosed":
        this.why.ask(undefined);
    }
  }

  private open(place: Location | undefined, keepsFocus: boolean): void {
    if (!place) return;
    openBeside(place, this.panel.viewColumn, keepsFocus).catch((error: unknown) => {
      this.post({ type: "trouble", text: `The file could not be opened: ${messageOf(error)}` });
    });
  }

  private post(message: ToPage): void {
    if (this.isOpen) void this.panel.webview.postMessage(message);
  }
}

/** The name of its workspace folder and the way from there, or else its whole path. */
function labelOf(root: string): string {
  const uri = Uri.file(root);
  const folder = workspace.getWorkspaceFolder(uri);
  return folder ? folder.name + uri.path.slice(folder.uri.path.length) : root;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
