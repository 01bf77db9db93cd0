// The words, fixes and checks that taint-drift and toleration-drift share.
import { quote } from "../../base/display";
import { isNull } from "../../base/value";
import type { BlankSite, Exemption, ProviderInForce } from "../../model/facts/drift";
import { safeFix, unsafeFix, type Fix, type Problem } from "../rule";
import { anyWay, capital } from "../shared/wording";

const BASES: Readonly<Record<ProviderInForce["basis"], string>> = {
  setting: "from the providerVersions setting",
  lock: "from the lock file",
  constraints: "the newest that the constraints allow",
  newest: "the newest, as no version is set",
};

export const FAILS_INCONSISTENT = "every apply fails with an inconsistent result";

export function showProvider({ version, basis }: ProviderInForce, name = "Kubernetes"): string {
  return `${name} provider ${version} (${BASES[basis]})`;
}

export function raiseFix({ basis, raise }: ProviderInForce, floor: string, name = "Kubernetes"): Fix | undefined {
  const renewal = basis === "lock" ? " (then run terraform init -upgrade)" : "";
  return unsafeFix(`Require ${name} provider ${floor}${renewal}`, raise(floor));
}

export function exempting({ address, setting }: Exemption): string {
  return `add ${address} to ${setting}`;
}

export function exemptionFix(exemption: Exemption): Fix | undefined {
  return unsafeFix(capital(exempting(exemption)), exemption.add());
}

/** For a null, `""` or `[]` in a `kubernetes_manifest`. */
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
