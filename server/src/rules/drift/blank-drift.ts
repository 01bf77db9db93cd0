// The check behind toleration-drift and taint-drift for a null, "" or [] in a kubernetes_manifest.
import { quote } from "../../base/display";
import { isNull } from "../../base/value";
import type { BlankSite } from "../../model/facts/managed-list";
import { safeFix, unsafeFix, type Problem } from "../rule";
import { anyWay } from "../shared/wording";
import { exempting, exemptionFix, FAILS_INCONSISTENT, showProvider } from "./wording";

export function blankProblem(site: BlankSite): Problem {
  const { field, at, provider, removal, filter, exemption } = site;
  const { name, value } = field;
  const blank = value.kind === "list" ? "an empty list" : isNull(value) ? "null" : "an empty string";
  const ways = [filter ? "filter out the blank fields" : "leave it out", ...(exemption ? [exempting(exemption)] : [])];
  const source = { at: value.origin.span, message: `This makes ${quote(name)} ${blank}.` };
  return {
    at,
    message: `${quote(name)} is ${blank}, which the cluster drops, so with ${showProvider(provider)} ${eachApply(site)}. ${anyWay(ways)}`,
    related: [source, ...(value.origin.trail ?? []), ...provider.evidence],
    fixes: [
      safeFix(`Remove ${quote(name)}`, removal),
      unsafeFix("Filter the blank fields out of each entry", filter),
      exemption && exemptionFix(exemption),
    ],
  };
}

function eachApply({ field, resourceKind, hasSchema }: BlankSite): string {
  if (!isNull(field.value)) return FAILS_INCONSISTENT;
  return `every apply updates the ${resourceKind} again${hasSchema ? "" : ", or fails if its CRD gives the field no type"}`;
}
