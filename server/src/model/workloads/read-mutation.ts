import type { Span } from "../../base/span";
import type { Value } from "../../base/value";
import { POD_TOLERATIONS } from "../../catalog/dialects";
import { mentionsList } from "../../catalog/keywords";
import { mentionsSelector } from "../../catalog/placement-keywords";
import { looksLikeEntry, readEntry } from "../lists/entry";
import { NO_REQUIREMENTS, unknownRequirements } from "../requirement";
import { readToleration, type Tolerations } from "./toleration";
import type { PodMutation } from "./workload";

/**
 * What a patch or a policy may do to pods, in whichever of its many forms it is written. If it speaks of tolerations
 * and shows none, as in an expression, it may add any.
 */
export function mutationsInPatch(
  body: Value,
  about: Pick<PodMutation, "by" | "to" | "lineage">,
  reason: "patch" | "policy",
): PodMutation[] {
  const [words, entries]: [string[], Value[]] = [[], []];
  const visit = (value: Value): void => {
    if (value.kind === "scalar") words.push(value.text);
    else if (value.kind === "list") value.items.forEach(visit);
    else if (value.kind === "map" && isToleration(value)) entries.push(value);
    else if (value.kind === "map") {
      words.push(...value.fields.map(({ name }) => `${name}:`));
      value.fields.forEach((field) => visit(field.value));
    }
  };
  visit(body);
  const [tolerates, selects] = [
    words.some(mentionsList),
    words.some((word) => mentionsSelector(word) || /\/affinity$/.test(word)),
  ];
  if (!tolerates && !selects) return [];
  const gap = { reason, at: body.origin.span };
  const known = (tolerates ? entries : []).map((entry) => ({
    ...readToleration(readEntry(entry, POD_TOLERATIONS)),
    gaps: [{ reason, at: entry.origin.span }],
  }));
  const editsField = words.some((word) => /tolerations\/\d+\/./.test(word));
  return [
    {
      kind: "mutation",
      ...about,
      at: body.origin.span,
      tolerations: { known, gaps: tolerates && (known.length === 0 || editsField) ? [gap] : [] },
      selector: selects ? unknownRequirements(gap) : NO_REQUIREMENTS,
    },
  ];
}

/** For a Namespace that has default tolerations. They are not read. */
export function namespaceDefaults(namespace: string | undefined, at: Span): PodMutation {
  const by = { resourceKind: "Namespace", name: namespace };
  const tolerations: Tolerations = { known: [], gaps: [{ reason: "namespace-defaults", at }] };
  return { kind: "mutation", by, at, to: { namespace }, tolerations, selector: NO_REQUIREMENTS };
}

/** An expression of an affinity has a key and an operator too. */
function isToleration(value: Value): boolean {
  return (
    looksLikeEntry(value, POD_TOLERATIONS) &&
    value.kind === "map" &&
    !value.fields.some(({ name }) => name === "values")
  );
}
