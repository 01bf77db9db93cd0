// A template, or its helpers, as they would be after an edit. The search for a repair renders many of these.
import { groupBy } from "../../../base/collections";
import { orUndefined, unlessRefused } from "../../../base/limits";
import { memoizeByIdentity } from "../../../base/memoize";
import { mayPause } from "../../../base/pause";
import { fileSource } from "../../../base/source";
import { applyChanges, spanKey, type TextChange } from "../../../base/span";
import { Relevance } from "../../../lang/helm/analysis/relevance";
import type { Nodes } from "../../../lang/helm/syntax/ast";
import { parseTemplate } from "../../../lang/helm/syntax/parser";
import { sourceOf, type Project } from "../../project";
import { templateIn } from "../chart/chart";
import type { ChartEngine } from "./engine";
import { KeptRenderings } from "./kept";
import { mentionsListCached } from "./keywords";

export interface PatchedTemplate {
  readonly body: Nodes;
  readonly engine: ChartEngine;
}

/** Enough for a few searches, each of which comes again at every keystroke in the values. */
const MOST_KEPT = 400;

const patchesOf = memoizeByIdentity<ChartEngine, Map<string, { of: Nodes; patched?: PatchedTemplate }>>(
  () => new Map(),
);

/** Undefined if the changes touch anything else than the `file` with this `body` and its helpers, or do not parse. */
export function patchTemplate(
  changes: readonly TextChange[],
  file: string,
  body: Nodes,
  engine: ChartEngine,
  project: Project,
): PatchedTemplate | undefined {
  const kept = patchesOf(engine);
  const key = JSON.stringify([file, changes.map((change) => [spanKey(change), change.text])]);
  const known = kept.get(key);
  if (known?.of === body) return known.patched;
  mayPause();
  const patched = parsePatched(changes, file, body, engine, project);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, { of: body, patched });
  return patched;
}

function parsePatched(
  changes: readonly TextChange[],
  template: string,
  body: Nodes,
  engine: ChartEngine,
  project: Project,
): PatchedTemplate | undefined {
  const replaced = new Map<Nodes | undefined, Nodes | undefined>();
  for (const [file, own] of groupBy(changes, (change) => change.file)) {
    const [source, before] = [sourceOf(file, project), unlessRefused(templateIn(file, project))];
    if (!source || !before) return undefined;
    const after = orUndefined(() => parseTemplate(fileSource(file, applyChanges(source.text, own))));
    if (!after || (file !== template && before.defines.size === 0)) return undefined;
    replaced.set(before.body, after.body);
    for (const [name, define] of before.defines) replaced.set(define, after.defines.get(name));
  }
  const findDefine = (name: string): Nodes | undefined =>
    replaced.get(engine.findDefine(name)) ?? engine.findDefine(name);
  const relevance = new Relevance(mentionsListCached, findDefine);
  return { body: replaced.get(body) ?? body, engine: { ...engine, findDefine, relevance, kept: new KeptRenderings() } };
}
