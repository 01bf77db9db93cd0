// Faults in how a list is written among the values, which show whether or not the list is printed whole.
import { uniqueBy } from "../../../base/collections";
import { fieldOf } from "../../../base/value";
import { trailOf } from "../../../lang/helm/output/document";
import { keyOf } from "../../../lang/helm/values/input-path";
import type { ListSite } from "../../../model/lists/list-site";
import { listSite } from "../../../model/lists/locate";
import type { ChartAnalysis } from "../render/analysis";
import { onePerWay, type Landing } from "../render/lists";
import { ValueReaders } from "./readers";

export type Arrival = Omit<Landing, "manifest">;

/** The inputs that only a sample shows to be lists, as where their own value makes the output invalid. */
export function sampledArrivals({ uses, landings, forms }: ChartAnalysis): Arrival[] {
  const landed = new Set(landings.map(({ input }) => keyOf(input)));
  return onePerWay(uses.filter(({ input }) => !landed.has(keyOf(input)))).flatMap((use) => {
    const [site] = forms.probe(use, "entries").arrivals;
    return site ? { ...use, site, trail: trailOf(use.actions) } : [];
  });
}

/** A list's key that is given twice, or a field that has slid out of its last entry. */
export function keySites(arrivals: readonly Arrival[], analysis: ChartAnalysis): ListSite[] {
  return uniqueBy(arrivals, ({ input }) => keyOf(input)).flatMap(({ input, site: { dialect, resourceKind } }) => {
    const above = input.slice(0, -1);
    return [...new Set(analysis.layersAt(above).map(({ written }) => written))].flatMap((parent) => {
      const holder = fieldOf(parent, input.at(-1) ?? "");
      if (!holder || parent.kind !== "map") return [];
      const site = listSite(parent, holder, dialect, resourceKind);
      const isRead = site.stranded && new ValueReaders(analysis).mayRead([...above, site.stranded.field.name]);
      const stranded = isRead ? undefined : site.stranded;
      if (site.repeats.length === 0 && !stranded) return [];
      const value = { kind: "unknown", origin: holder.value.origin } as const;
      return { ...site, holder: { ...holder, value }, entries: [], malformed: [], stranded };
    });
  });
}
