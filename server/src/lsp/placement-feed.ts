import { join } from "node:path";
import type { Location } from "vscode-languageserver";
import { getOrSet } from "../base/collections";
import { spanKey, type Span } from "../base/span";
import { CONFIG_FILES } from "../project/config";
import { makeGrids } from "../project/placement/make-grids";
import type { OnProgress } from "../project/slices";
import type { Client } from "./client";
import type { Requests } from "./protocol";

type Grids = Requests["taintlint/placement"]["result"];

/** The answer to `taintlint/placement`, which a client's view of placement shows. */
export async function gridsAround(uri: string | undefined, client: Client, onProgress: OnProgress): Promise<Grids> {
  const { workspace } = client;
  const named = uri === undefined ? undefined : client.fileOf(uri);
  // A folder's scope is that of any file in it, whether or not there is one.
  const anchors = client.folders.map((folder) => join(folder, CONFIG_FILES[0] ?? ""));
  const listed = [...anchors, ...(named === undefined ? [] : [named])].flatMap((file) => workspace.filesAround(file));
  const unsaved = named !== undefined && uri?.startsWith("untitled:") ? [named] : [];

  const [places, positions] = [new Array<Location>(), new Map<string, number>()];
  const placeOf = (span: Span): number =>
    getOrSet(positions, spanKey(span), () => places.push(client.locationOf(span)) - 1);
  const all = await makeGrids(workspace, [...new Set([...listed, ...unsaved])], placeOf, onProgress);
  const root = named && workspace.scopes.of(named).root;
  const grids = all.filter((grid) => grid.root === root || grid.pools.length + grid.workloads.length > 0);
  return { grids, places, root };
}
