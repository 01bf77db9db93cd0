import lt from "semver/functions/lt";
import { quote } from "../../base/display";
import { isString, write } from "../../base/value";
import { hidesKey, readsBackSince } from "../../catalog/terraform/providers";
import type { ManagedList } from "../../model/facts/drift";
import type { Entry } from "../../model/lists/entry";
import { safeFix, unsafeFix, type Problem, type Rule } from "../rule";
import { removal } from "../shared/entry-faults";
import { anyWay } from "../shared/wording";
import { admissionProblems } from "./admission-drift";
import { blankProblem, exempting, exemptionFix, raiseFix, showProvider } from "./shared";

const example = (lifecycle: string): string => `resource "kubernetes_pod_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    container {
      name  = "app"
      image = "web"
    }
    toleration {
      key      = "node.kubernetes.io/not-ready"
      operator = "Exists"
    }
  }
${lifecycle}}
`;

export const tolerationDrift: Rule = {
  id: "toleration-drift",
  severity: "warning",
  summary:
    "Terraform's plan never empties, or its apply fails, because tolerations do not come back as they were written.",
  explanation: `Terraform's Kubernetes provider sends every toleration to the cluster, but leaves some keys out when it reads the
object back. Each plan then adds them again, and each apply updates the workload, or replaces a Pod or Job.

| Provider | Left out of a Pod | Left out of a pod template |
| --- | --- | --- |
| before 2.2.0 | keys that contain \`node.kubernetes.io/\` | the same |
| 2.2.0 to 2.37.1 | the seven built-in keys, such as \`node.kubernetes.io/not-ready\` | the same |
| 2.38.0 and later | the seven built-in keys | none |

For a pod template, upgrade the provider. For a Pod or Job, put the whole list in \`ignore_changes\`. Do not do that on a
Deployment, DaemonSet, StatefulSet or CronJob: the plan empties, but the next update removes the toleration from the
cluster. Seconds written as \`"0300"\` or \`"+300"\` drift with every version, because they come back as \`"300"\`.

In a \`kubernetes_manifest\`, the cluster drops a \`""\` or \`[]\`, and every apply fails with an inconsistent result.
A \`null\`, also one from \`optional()\` or \`try\`, is updated at every apply. Leave such fields out.

The cluster adds tolerations to a Pod that Terraform creates directly: those of its RuntimeClass, one for each GPU or other extended resource on EKS,
GKE and AKS, and two defaults that only \`kubernetes_manifest\` notices. Declare them, or put the list in
\`ignore_changes\`. A manifest needs \`computed_fields\` instead. An extended resource is reported only as info, unless the
configuration shows such a cluster.

The version is taken from the \`providerVersions\` setting, else from the root module's lock file, else it is the newest
that the constraints allow. With no lock file, a toleration that only an older allowed version would leave out is
reported as info.`,
  example: {
    file: "main.tf",
    faulty: example(""),
    repaired: example("  lifecycle {\n    ignore_changes = [spec[0].toleration]\n  }\n"),
  },
  *check(site) {
    if (site.kind === "blank" && site.holds === "tolerations") yield blankProblem(site);
    if (site.kind === "pod") yield* admissionProblems(site);
    if (site.kind !== "managed" || site.ignored === "all") return;
    for (const entry of site.list.entries) {
      const problems = [hiddenKey(entry, site), site.ignored === "none" ? respeltSeconds(entry, site) : undefined];
      yield* problems.filter((problem) => problem !== undefined);
    }
  },
};

function hiddenKey(entry: Entry, site: ManagedList): Problem | undefined {
  const { text: key, field } = entry.key;
  const { provider, workload } = site;
  if (!key || !field) return undefined;
  const version = [...provider.alsoAllowed, provider.version].findLast((one) => hidesKey(one, workload.holder, key));
  if (version === undefined) return undefined;

  const since = readsBackSince(workload.holder, key);
  const place = { at: field.value.origin, related: provider.evidence };
  const raise = since === undefined ? undefined : raiseFix(provider, since);
  if (version !== provider.version) {
    return {
      ...place,
      severity: "info",
      message: `No lock file pins the Kubernetes provider, and version ${version} or older does not read the toleration of ${quote(key)} back from the cluster, so with it ${eachApply(site, version)}. Require ${since ?? provider.version} or later.`,
      fixes: [raise],
    };
  }
  const ways = [
    ...(since === undefined ? [] : [`use provider ${since} or later`]),
    ...(workload.canIgnore ? [exempting(site.exemption)] : []),
    "remove the toleration",
  ];
  return {
    ...place,
    message: `${showProvider(provider)} does not read the toleration of ${quote(key)} back from the cluster, so ${eachApply(site, version)}. ${anyWay(ways)}`,
    fixes: [
      raise,
      workload.canIgnore ? exemptionFix(site.exemption) : undefined,
      unsafeFix("Remove this toleration", removal(entry)),
    ],
  };
}

/** The provider keeps seconds as a string, and reads them back as the cluster spells the number. */
function respeltSeconds({ seconds: { text, field } }: Entry, site: ManagedList): Problem | undefined {
  if (!text || !isString(field?.value)) return undefined;
  const [written, to] = [field.value.text, BigInt(field.value.text).toString()];
  if (written === to) return undefined;
  return {
    at: field.value.origin,
    message: `Every version of the Kubernetes provider reads ${quote(written)} back as ${quote(to)}, so ${eachApply(site, site.provider.version)}. Write ${quote(to)}.`,
    fixes: [safeFix(`Change ${field.name} to ${quote(to)}`, write(field.value, { op: "set", to }))],
  };
}

function eachApply({ workload: { kind, onChange, updatesSince } }: ManagedList, version: string): string {
  const replaces = onChange === "replace" || (updatesSince !== undefined && lt(version, updatesSince));
  return `every apply ${replaces ? `destroys and recreates the ${kind}` : `updates the ${kind} again`}`;
}
