import lt from "semver/functions/lt";
import { uniqueBy } from "../../base/collections";
import { either, quote } from "../../base/display";
import type { Data, Patch } from "../../base/edit";
import { isString, write, type Field } from "../../base/value";
import { TOLERATING_SERVICES } from "../../catalog/admission";
import { hidesKey, readsBackSince } from "../../catalog/terraform/providers";
import {
  isKnown,
  mayEqual,
  mayReach,
  mergeWithClass,
  missingDefaults,
  resourceToleration,
  tolerationFieldsOf,
  type TolerationFields,
} from "../../model/admission";
import type { AdmittedPod, ManagedList } from "../../model/facts/drift";
import type { Entry } from "../../model/lists/entry";
import { safeFix, unsafeFix, type Problem, type Rule } from "../rule";
import { removal } from "../shared/entry-faults";
import { allOf, anyWay } from "../shared/wording";
import { blankProblem, exempting, exemptionFix, FAILS_INCONSISTENT, raiseFix, showProvider } from "./shared";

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
    if (site.kind !== "managed" || site.exemption.ignored === "all") return;
    const isCompared = site.exemption.ignored === "none";
    for (const entry of site.list.entries) {
      const problems = [hiddenKey(entry, site), isCompared ? respeltSeconds(entry, site) : undefined];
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

type Tolerations = readonly TolerationFields[];

/** What admission adds to a bare Pod. */
function admissionProblems(pod: AdmittedPod): Problem[] {
  const declared = pod.entries.map((entry) => asSent(tolerationFieldsOf(entry), pod));
  const resources = uniqueBy(pod.resources, ({ name }) => name);
  return [
    byDefault(declared, pod),
    byRuntimeClass(declared, pod),
    ...resources.map((resource) => byResource(resource, declared, pod)),
  ].filter((problem) => problem !== undefined);
}

function byDefault(declared: Tolerations, pod: AdmittedPod): Problem | undefined {
  const added = missingDefaults(declared).filter((each) => isReadBack(each, pod));
  if (!pod.list || added.length === 0) return undefined;
  const cause = `Kubernetes adds ${showAdded(added)} to this Pod`;
  return { at: pod.list, ...outcome(cause, added, pod, appending(added, pod)) };
}

function byRuntimeClass(all: Tolerations, pod: AdmittedPod): Problem | undefined {
  const { at, defined } = pod.runtimeClass ?? {};
  if (!at || !defined) return undefined;
  const offered = defined.entries.map(tolerationFieldsOf);
  const isApart = (own: TolerationFields): boolean =>
    offered.every((each) => !mayReach(own, each) && !mayReach(each, own));
  const declared = all.filter((own) => isKnown(own) || !isApart(own));
  if (![...declared, ...offered].every(isKnown) || isStable(declared, offered, pod)) return undefined;

  const added = mergeWithClass(declared, offered).filter((each) => !declared.includes(each) && isReadBack(each, pod));
  const change = added.length > 0 ? `adds ${showAdded(added)} to` : "drops the redundant tolerations of";
  // A block cannot leave its operator out, and Equal gives way to the entry of a class that does.
  const helps = isStable([...declared, ...added.map((each) => asSent(each, pod))], offered, pod);
  const declarable = helps ? added : [];
  const cause = `The RuntimeClass ${quote(defined.name)} ${change} this Pod`;
  const problem = outcome(cause, declarable, pod, appending(declarable, pod));
  const source = { at: defined.at, message: `The RuntimeClass ${quote(defined.name)} has these tolerations.` };
  return { ...problem, at, related: [source, ...pod.provider.evidence] };
}

function byResource({ name, origin }: Field, declared: Tolerations, pod: AdmittedPod): Problem | undefined {
  const added = resourceToleration(name);
  // The merge with a RuntimeClass comes later, and takes out again what a wider entry covers.
  const holdsOff = pod.runtimeClass ? mayReach : mayEqual;
  if (declared.some((own) => holdsOff(own, added))) return undefined;
  const { cluster, provider } = pod;
  const services = either(TOLERATING_SERVICES.map((service) => service.name));
  const who = cluster?.service ?? `A cluster with ExtendedResourceToleration, such as ${services},`;
  const cause = `${who} adds a toleration of ${quote(name)}, with Exists and NoSchedule, to a Pod that requests that resource`;
  // One more entry beside a namesake or a wildcard would make one of the two redundant.
  const namesake = pod.entries.find(({ key }) => key.text === name);
  const isCovered = declared.some((own) => own.key === "" && mayReach(own, added));
  const patch = namesake ? write(namesake.written, { op: "set", to: dataOf(added, pod) }) : appending([added], pod);
  const problem = isCovered ? outcome(cause, [], pod) : outcome(cause, [added], pod, patch);
  if (!cluster) return { ...problem, at: origin, severity: "info" };
  const source = { at: cluster.at, message: `The cluster is ${cluster.service}.` };
  return { ...problem, at: origin, related: [source, ...provider.evidence] };
}

function outcome(cause: string, declarable: Tolerations, pod: AdmittedPod, declaration?: Patch): Omit<Problem, "at"> {
  const { form, provider, exemption } = pod;
  const effect = form === "manifest" ? FAILS_INCONSISTENT : "every apply destroys and recreates the Pod";
  const them = declarable.length > 1 ? "them" : "it";
  const ways = [...(declarable.length > 0 ? [`declare ${them} in the Pod`] : []), exempting(exemption)];
  return {
    message: `${cause}, so with ${showProvider(provider)} ${effect}. ${anyWay(ways)}`,
    related: provider.evidence,
    fixes: [unsafeFix(`Declare ${showAdded(declarable)}`, declaration), exemptionFix(exemption)],
  };
}

function appending(added: Tolerations, pod: AdmittedPod): Patch | undefined {
  return added.length > 0 ? pod.append(added.map((each) => dataOf(each, pod))) : undefined;
}

function isStable(declared: Tolerations, offered: Tolerations, pod: AdmittedPod): boolean {
  const show = (list: Tolerations): string => JSON.stringify(list.filter((each) => isReadBack(each, pod)));
  return show(mergeWithClass(declared, offered)) === show(declared);
}

function asSent(toleration: TolerationFields, { form }: AdmittedPod): TolerationFields {
  return form === "blocks" && toleration.operator === "" ? { ...toleration, operator: "Equal" } : toleration;
}

function isReadBack({ key = "" }: TolerationFields, { form, provider }: AdmittedPod): boolean {
  return form === "manifest" || !hidesKey(provider.version, "pod", key);
}

function showAdded(added: Tolerations): string {
  const keys = allOf(added.map(({ key }) => (key ? quote(key) : "every key")));
  return `${added.length > 1 ? "tolerations" : "a toleration"} of ${keys}`;
}

function dataOf({ seconds, ...texts }: TolerationFields, { dialect: { fields } }: AdmittedPod): Data {
  const written = Object.entries(texts).flatMap(([name, text]) => (text ? [[name, text] as const] : []));
  const limit = seconds && fields.seconds ? { [fields.seconds]: Number(seconds) } : {};
  return { ...Object.fromEntries(written), ...limit };
}
