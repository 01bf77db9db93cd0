import { join } from "node:path";
import { ErrorCodes, ResponseError, uinteger, type Location } from "vscode-languageserver";
import { getOrSet } from "../base/collections";
import { spanKey, type Span } from "../base/span";
import { concernJudgeFor } from "../lint/concerns";
import { CONFIG_FILES } from "../project/config";
import { makeGrids } from "../project/placement/make-grids";
import type { OnProgress } from "../project/slices";
import { askWhy } from "../project/why/ask";
import type { Client } from "./client";
import type { Requests } from "./protocol";

type Grids = Requests["taintlint/placement"]["result"];
type WhyRequest = Requests["taintlint/why"];

/** The answer to `taintlint/placement`, which a client's view of placement shows. */
export async function gridsAround(uri: string | undefined, client: Client, onProgress: OnProgress): Promise<Grids> {
  const { workspace } = client;
  const { places, placeOf } = numberedPlaces(client);
  const judge = concernJudgeFor(workspace);
  const all = await makeGrids(workspace, filesAround(uri, client), placeOf, onProgress, { judge });
  const named = uri === undefined ? undefined : client.fileOf(uri);
  const root = named && workspace.scopes.of(named).root;
  const grids = all.filter((grid) => grid.root === root || grid.pools.length + grid.workloads.length > 0);
  return { grids, places, root };
}

/** The answer to `taintlint/why`. */
export async function answerWhy(
  params: WhyRequest["params"] | null,
  client: Client,
  onProgress: OnProgress,
): Promise<WhyRequest["result"]> {
  const { name, at, row, root, cluster, pool } = params ?? {};
  if (!name && !at && !row) throw new ResponseError(ErrorCodes.InvalidParams, "Give a name, a place or a row.");
  const { workspace } = client;
  const linesOf = ({ uri, range }: Location): Span => {
    const file = client.fileOf(uri) ?? uri;
    const offsetOf = (line: number, character: number): number => workspace.offsetOf(file, { line, character });
    return { file, start: offsetOf(range.start.line, 0), end: offsetOf(range.end.line, uinteger.MAX_VALUE) };
  };
  const question = {
    name,
    at: at && linesOf(at),
    row,
    root,
    cluster,
    pool: pool && { name: pool.name, at: pool.at && linesOf(pool.at) },
  };
  const { places, placeOf } = numberedPlaces(client);
  const { answers } = await askWhy(workspace, filesAround(at?.uri, client), question, placeOf, onProgress);
  return { answers: [...answers], places };
}

/** Those in the scopes of the workspace folders, and in that of `uri`. */
function filesAround(uri: string | undefined, client: Client): string[] {
  const named = uri === undefined ? undefined : client.fileOf(uri);
  // A folder's scope is that of any file in it, whether or not there is one.
  const anchors = client.folders.map((folder) => join(folder, CONFIG_FILES[0] ?? ""));
  const listed = [...anchors, ...(named === undefined ? [] : [named])].flatMap((file) =>
    client.workspace.filesAround(file),
  );
  const unsaved = named !== undefined && uri?.startsWith("untitled:") ? [named] : [];
  return [...new Set([...listed, ...unsaved])];
}

function numberedPlaces(client: Client): { places: Location[]; placeOf: (span: Span) => number } {
  const [places, positions] = [new Array<Location>(), new Map<string, number>()];
  return {
    places,
    placeOf: (span) => getOrSet(positions, spanKey(span), () => places.push(client.locationOf(span)) - 1),
  };
}
