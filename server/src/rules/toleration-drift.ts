import lt from "semver/functions/lt";
import { hidesKey, readsBackSince } from "../catalog/terraform-providers";
import type { Entry } from "../scheduling/entry";
import type { ManagedList, ProviderInForce } from "../scheduling/managed-list";
import { quote } from "../values/spelling";
import { isString, write } from "../values/value";
import { removal } from "./entry-faults";
import { type Fix, type Problem, type Rule, safeFix, unsafeFix } from "./rule";

const BASES: Readonly<Record<ProviderInForce["basis"], string>> = {
  setting: "from the providerVersions setting",
  lock: "from the lock file",
  constraints: "the newest that the constraints allow",
  newest: "the newest, as none is named",
};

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
  summary: "Terraform's plan never empties, because the provider does not read a toleration back as it was written.",
  explanation: `Terraform's Kubernetes provider sends every toleration to the cluster, but leaves some keys out when it reads the
object back. Each plan then adds them again, and each apply updates the workload, or replaces a Pod or Job.

| Provider | Left out of a Pod | Left out of a pod template |
| --- | --- | --- |
| before 2.2.0 | keys that contain \`node.kubernetes.io/\` | the same |
| 2.2.0 to 2.37.1 | the seven built-in keys, such as \`node.kubernetes.io/not-ready\` | the same |
| 2.38.0 and later | the seven built-in keys | none |

For a pod template, raise the provider. For a Pod or Job, put the whole list in \`ignore_changes\`. Do not do that on a
Deployment, DaemonSet, StatefulSet or CronJob: the plan empties, but the next update removes the toleration from the
cluster. Seconds written as \`"0300"\` or \`"+300"\` drift with every version, because they come back as \`"300"\`.

The version is taken from the \`providerVersions\` setting, else from the root module's lock file, else it is the newest
that the constraints allow. With no lock file, a toleration that only an older allowed version would leave out is an info.`,
  example: {
    file: "main.tf",
    faulty: example(""),
    repaired: example("  lifecycle {\n    ignore_changes = [spec[0].toleration]\n  }\n"),
  },
  *check(site) {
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
      message: `No lock file pins the Kubernetes provider, and version ${version} or older would not read the key ${quote(key)} back, so that ${eachApply(site, version)}. Require ${since ?? provider.version} or later.`,
      fixes: [raise],
    };
  }
  const ways = [
    ...(since === undefined ? [] : [`use provider ${since} or later`]),
    ...(workload.canIgnore ? [`add ${site.address} to ignore_changes`] : []),
    "remove the toleration",
  ];
  return {
    ...place,
    message: `Kubernetes provider ${version} (${BASES[provider.basis]}) does not read the key ${quote(key)} back, so ${eachApply(site, version)}. To end that, ${ways.join(", or ")}.`,
    fixes: [
      raise,
      workload.canIgnore ? unsafeFix(`Add ${site.address} to ignore_changes`, site.ignore()) : undefined,
      unsafeFix("Remove this toleration", removal(entry)),
    ],
  };
}

function raiseFix({ basis, raise }: ProviderInForce, floor: string): Fix | undefined {
  const renewal = basis === "lock" ? " (then run terraform init -upgrade)" : "";
  return unsafeFix(`Require Kubernetes provider ${floor}${renewal}`, raise(floor));
}

/** The provider keeps seconds as a string, and reads them back as the cluster spells the number. */
function respeltSeconds({ seconds: { text, field } }: Entry, site: ManagedList): Problem | undefined {
  if (!text || !isString(field?.value)) return undefined;
  const [written, to] = [field.value.text, BigInt(field.value.text).toString()];
  if (written === to) return undefined;
  return {
    at: field.value.origin,
    message: `Every version of the Kubernetes provider reads ${quote(written)} back as ${quote(to)}, so ${eachApply(site, site.provider.version)}. Write ${quote(to)}.`,
    fixes: [safeFix(`Change to ${quote(to)}`, write(field.value, { op: "set", to }))],
  };
}

function eachApply({ workload: { kind, onChange, updatesSince } }: ManagedList, version: string): string {
  const replaces = onChange === "replace" || (updatesSince !== undefined && lt(version, updatesSince));
  return `every apply ${replaces ? `destroys and recreates the ${kind}` : `updates the ${kind} again`}`;
}
