import { quote } from "../../base/display";
import type { CatalogSettings } from "../../catalog/settings";
import { Coverage, toleratedBy } from "../../model/lists/coverage";
import { ROLES, type Entry } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { duplicateKey } from "../fields/duplicate-key";
import { unknownField } from "../fields/unknown-field";
import { safeFix, unsafeFix, type Problem, type Rule } from "../rule";
import { disjointRuns, removal } from "../shared/entry-faults";
import { podExample } from "../shared/examples";
import { invalidToleration } from "./invalid-toleration";
import { tolerationType } from "./toleration-type";

export const redundantToleration: Rule = {
  id: "redundant-toleration",
  severity: "info",
  needsEveryBuild: true,
  summary: "A toleration changes nothing, because another one in the list covers it.",
  explanation: `\`Exists\` matches every value, and a missing effect every effect, so a wide toleration makes a narrow one needless.
If the narrow one says what you meant, remove the wide one instead.

Order counts for eviction, where the first match decides. A toleration with \`tolerationSeconds\` above a wider one is
therefore not redundant. Below it, its time limit never applies. And a toleration with no limit does not keep a pod from being
evicted while a timed one above it matches first: move it up, rather than remove it. In a workload,
misleading-seconds reports those two instead.`,
  example: podExample(
    ["tolerations:", "  - { key: team, operator: Exists }", "  - { key: team, value: web }"],
    ["tolerations:", "  - { key: team, operator: Exists }"],
  ),
  *check(site, settings) {
    if (site.kind !== "tolerations" || !site.dialect.podRules || site.entries.length < 2) return;
    const { entries, holder } = site;
    if (holder.value.kind === "list" && holder.value.partial) return;
    const faulty = faultyEntries(site, settings);
    const coverage = new Coverage(entries, faulty);
    const nextTimed = nextTimedIndexes(entries);

    for (const [index, entry] of entries.entries()) {
      const tolerated = toleratedBy(entry);
      if (!tolerated || faulty.has(entry)) continue;
      const evicts = tolerated.effect === "" || tolerated.effect === "NoExecute";
      // Without this entry, eviction would be decided by one between it and its cover.
      const takesOver = (cover: number): boolean => cover < index || !evicts || cover < (nextTimed[index] ?? 0);
      const cover = entries[coverage.covering(tolerated).find((other) => other !== index && takesOver(other)) ?? -1];
      if (!cover) continue;

      const isCopy = ROLES.every((role) => entry[role].text !== undefined && entry[role].text === cover[role].text);
      const subject = tolerated.key ? `The toleration of ${quote(tolerated.key)}` : "This toleration";
      const related = [{ at: cover.written.origin.span, message: "This toleration already matches the same taints." }];
      // This entry is there to prevent eviction, but the timed one above it matches first. It has to move, not go.
      if (evicts && entry.seconds.text === "" && cover.seconds.text !== "") {
        if (cover.seconds.text === undefined) continue;
        yield {
          at: entry.written.origin,
          message: `${subject} does not prevent eviction: one with a time limit comes before it, and the first match decides. Move it above that one.`,
          related,
        };
        continue;
      }
      const limit = entry.seconds.text && !isCopy ? ", and its time limit never applies" : "";
      yield {
        at: entry.written.origin,
        message: isCopy
          ? `${subject} repeats an earlier one. Remove it.`
          : `${subject} changes nothing${limit}: another one matches every taint that it does. Remove it, or narrow the other.`,
        related,
        fixes: [(isCopy ? safeFix : unsafeFix)("Remove the redundant toleration", removal(entry, cover))],
      };
    }
  },
};

/** An entry with an error will change when it is repaired, so it neither covers another nor is covered. */
function faultyEntries(site: ListSite, settings: CatalogSettings): Set<Entry> {
  const errorsIn = (entries: readonly Entry[]): Problem[] =>
    [tolerationType, invalidToleration, unknownField, duplicateKey].flatMap((rule) =>
      [
        ...(rule.check?.({ ...site, entries, repeats: [], wrongSyntax: undefined }, settings, () => undefined) ?? []),
      ].filter(({ severity = rule.severity }) => severity === "error"),
    );
  const places = new Set(errorsIn(site.entries).map(({ at }) => at));
  const runs = places.size > 0 ? disjointRuns(site.entries).filter((run) => errorsIn(run).length > 0) : [];
  const blamed = site.entries.filter(({ written }) => places.has(written.origin));
  return new Set([...runs.flat(), ...blamed]);
}

/** For each entry, the first from there on that has, or may have, a time limit. */
function nextTimedIndexes(entries: readonly Entry[]): number[] {
  let next = entries.length;
  const backwards = [...entries.entries()].reverse();
  return backwards.map(([index, { seconds }]) => (next = seconds.text === "" ? next : index)).reverse();
}
