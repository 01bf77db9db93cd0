// Writes tolerations for one of a chart's workloads into the values that it reads them from.
import { isDataMap, type Data, type DataMap, type Patch } from "../../../base/edit";
import { childValuesOf, dataOf, isNull, valueAt, write, type Value } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import type { InputPath } from "../../../lang/helm/values/input-path";
import { layersOf, type Layer } from "../../../lang/helm/values/merged";
import type { Guess } from "../../../lang/helm/values/values";
import type { ClusterObject } from "../../../model/objects/cluster-objects";
import { tolerationData } from "../../../model/workloads/toleration";
import { addEntries, isSelective, selectionOf, type Workload } from "../../../model/workloads/workload";
import { lastName } from "../render/lists";

interface TolerationInputs {
  /** The keys of the inputs that its template looked at. */
  readonly reads: ReadonlySet<string>;
  /** The top chart's values, from the weakest to the strongest. */
  readonly layers: readonly Layer[];
  /** The workload as it is printed with other values. */
  readonly under: (guess: Guess) => ClusterObject | undefined;
}

/** An input counts only if the template, tried with it, gives the workload the new entries and keeps its old ones. */
export function tolerateInValues(
  workload: Workload,
  entries: readonly DataMap[],
  { reads, layers, under }: TolerationInputs,
): Patch | undefined {
  const own = workload.tolerations.known.map(tolerationData).filter((each) => each !== undefined);
  const wanted = [...own, ...entries].map((entry) => JSON.stringify(entry));
  const inputs = [...reads]
    .map((key) => key.split("\0"))
    .filter((path) => listKindOf(lastName(path)) === "tolerations");
  // A component's own list goes before one for the whole chart.
  const nearestFirst = inputs.toSorted(
    (a, b) => Number(a[0] === "global") - Number(b[0] === "global") || b.length - a.length,
  );
  for (const input of nearestFirst) {
    const inForce = entriesIn(input.reduce((parents, name) => layersOf(parents, name), layers).at(-1)?.written);
    if (!inForce) continue;
    // Filling an empty list may switch off a fallback, as in `.tolerations | default …`, whose entries it must then repeat.
    for (const added of [entries, [...own, ...entries]]) {
      const data = [...inForce, ...added];
      const tried = under({ input, be: "sample", data });
      const arrived =
        tried?.kind === "workload" ? tried.tolerations.known.map((each) => JSON.stringify(tolerationData(each))) : [];
      if (!wanted.every((entry) => arrived.includes(entry))) continue;
      // A list replaces the one in a weaker file, so it repeats those entries.
      const setter = layers.findLastIndex(({ written }) => valueAt(written, ...input));
      for (const index of filesToTry(workload, layers, setter)) {
        const patch = addAt(layers[index]?.written, input, index === setter ? added : data);
        if (patch) return patch;
      }
    }
  }
  return undefined;
}

/**
 * The file that has the selector is the first choice, but none is weaker than the `setter` of the list. Defaults that
 * select no pool suit any cluster, so they come last.
 */
function filesToTry(workload: Workload, layers: readonly Layer[], setter: number): number[] {
  const files = selectionOf(workload).map(({ at }) => at.span.file);
  const selector = layers.findLastIndex(({ written }) =>
    // Values that a chart has printed are written in several files.
    [written, ...childValuesOf(written)].some(({ origin }) => files.includes(origin.span.file)),
  );
  const written = Math.max(setter, selector, 0);
  const first = written === 0 && !isSelective(workload) ? layers.length - 1 : written;
  return [...layers.keys()]
    .filter((index) => index >= setter)
    .sort((a, b) => Math.abs(a - first) - Math.abs(b - first));
}

function addAt(values: Value | undefined, path: InputPath, entries: readonly DataMap[]): Patch | undefined {
  const [name = "", ...rest] = path;
  if (!values) return undefined;
  if (rest.length === 0) return addEntries(values, name, entries);
  const inner = valueAt(values, name);
  const value = rest.reduceRight((below: Data, step): Data => ({ [step]: below }), entries);
  if (!inner) return write(values, { op: "add-field", name, value });
  return isNull(inner) ? write(inner, { op: "set", to: value }) : addAt(inner, rest, entries);
}

/** Undefined if it is no list of known entries. */
function entriesIn(list: Value | undefined): DataMap[] | undefined {
  if (!list || isNull(list) || (list.kind === "map" && list.fields.length === 0)) return [];
  const items = list.kind === "list" ? list.items.map(dataOf) : [undefined];
  return items.every((item) => item !== undefined && isDataMap(item)) ? items : undefined;
}
