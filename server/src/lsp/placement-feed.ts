import { join } from "node:path";
import type { Connection, Location } from "vscode-languageserver";
import { spanKey, type Span } from "../base/span";
import { CONFIG_FILES } from "../project/config";
import { makeGrids } from "../project/placement/make-grids";
import type { OnProgress } from "../project/slices";
import type { Workspace } from "../project/workspace";
import type { OpenDocuments } from "./documents";
import { StaleNotice, withProgress, type RequestTokens } from "./progress";
import { PLACEMENT_CHANGED, type Requests } from "./protocol";

type Answer = Requests["taintlint/placement"]["result"];

/** Answers a client's view of placement, and tells it once when that answer may be out of date. */
export class PlacementFeed {
  private readonly notice = new StaleNotice(() => void this.connection.sendNotification(PLACEMENT_CHANGED));

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly documents: OpenDocuments,
    private readonly folders: () => readonly string[],
  ) {}

  async answer(uri: string | undefined, request: RequestTokens): Promise<Answer> {
    return withProgress(this.connection, "taintlint: reading workloads", request, (shown) =>
      this.workspace.retryOnChange((onProgress) => this.gridsAround(uri, onProgress), shown),
    ).finally(() => this.notice.answered());
  }

  private async gridsAround(uri: string | undefined, onProgress: OnProgress): Promise<Answer> {
    const { workspace, documents } = this;
    const named = uri === undefined ? undefined : documents.fileOf(uri);
    // A folder's scope is that of any file in it, whether or not there is one.
    const anchors = this.folders().map((folder) => join(folder, CONFIG_FILES[0] ?? ""));
    const listed = [...anchors, ...(named === undefined ? [] : [named])].flatMap((file) => workspace.filesAround(file));
    const unsaved = named !== undefined && uri?.startsWith("untitled:") ? [named] : [];

    const [places, positions] = [new Array<Location>(), new Map<string, number>()];
    const placeOf = (span: Span): number => {
      const key = spanKey(span);
      const position = positions.get(key) ?? places.push(documents.locationOf(span)) - 1;
      positions.set(key, position);
      return position;
    };
    const all = await makeGrids(workspace, [...new Set([...listed, ...unsaved])], placeOf, onProgress);
    const root = named && workspace.scopes.of(named).root;
    const grids = all.filter((grid) => grid.root === root || grid.pools.length + grid.workloads.length > 0);
    return { grids, places, root };
  }

  /** To be called after any change to a buffer, the disk or the folders. */
  changed(): void {
    this.notice.changed();
  }
}
