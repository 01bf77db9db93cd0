// The check behind toleration-drift for what admission adds to a bare Pod.
import { uniqueBy } from "../../base/collections";
import { either, quote } from "../../base/display";
import type { Data, Patch } from "../../base/edit";
import { write, type Field } from "../../base/value";
import { TOLERATING_SERVICES } from "../../catalog/admission";
import { hidesKey } from "../../catalog/terraform/providers";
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
import type { AdmittedPod } from "../../model/facts/drift";
import { unsafeFix, type Problem } from "../rule";
import { allOf, anyWay } from "../shared/wording";
import { exempting, exemptionFix, FAILS_INCONSISTENT, showProvider } from "./shared";

export function admissionProblems(pod: AdmittedPod): Problem[] {
  const declared = pod.entries.map((entry) => asSent(tolerationFieldsOf(entry), pod));
  const resources = uniqueBy(pod.resources, ({ name }) => name);
  return [
    byDefault(declared, pod),
    byRuntimeClass(declared, pod),
    ...resources.map((resource) => byResource(resource, declared, pod)),
  ].filter((problem) => problem !== undefined);
}

function byDefault(declared: readonly TolerationFields[], pod: AdmittedPod): Problem | undefined {
  const added = missingDefaults(declared).filter((each) => isReadBack(each, pod));
  if (!pod.list || added.length === 0) return undefined;
  return {
    at: pod.list,
    ...outcome(`Kubernetes adds ${showAdded(added)} to this Pod`, added, pod, appending(added, pod)),
  };
}

function byRuntimeClass(all: readonly TolerationFields[], pod: AdmittedPod): Problem | undefined {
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

function byResource(
  { name, origin }: Field,
  declared: readonly TolerationFields[],
  pod: AdmittedPod,
): Problem | undefined {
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
  return {
    ...outcome(cause, isCovered ? [] : [added], pod, isCovered ? undefined : patch),
    at: origin,
    severity: cluster ? undefined : "info",
    related: [
      ...(cluster ? [{ at: cluster.at, message: `The cluster is ${cluster.service}.` }] : []),
      ...provider.evidence,
    ],
  };
}

function outcome(
  cause: string,
  declarable: readonly TolerationFields[],
  pod: AdmittedPod,
  declaration: Patch | undefined,
): Omit<Problem, "at"> {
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

function appending(added: readonly TolerationFields[], pod: AdmittedPod): Patch | undefined {
  return added.length > 0 ? pod.append(added.map((each) => dataOf(each, pod))) : undefined;
}

function isStable(
  declared: readonly TolerationFields[],
  offered: readonly TolerationFields[],
  pod: AdmittedPod,
): boolean {
  const show = (list: readonly TolerationFields[]): string =>
    JSON.stringify(list.filter((each) => isReadBack(each, pod)));
  return show(mergeWithClass(declared, offered)) === show(declared);
}

function asSent(toleration: TolerationFields, { form }: AdmittedPod): TolerationFields {
  return form === "blocks" && toleration.operator === "" ? { ...toleration, operator: "Equal" } : toleration;
}

function isReadBack({ key = "" }: TolerationFields, { form, provider }: AdmittedPod): boolean {
  return form === "manifest" || !hidesKey(provider.version, "pod", key);
}

function showAdded(added: readonly TolerationFields[]): string {
  const keys = allOf(added.map(({ key }) => (key ? quote(key) : "every key")));
  return `${added.length > 1 ? "tolerations" : "a toleration"} of ${keys}`;
}

function dataOf({ seconds, ...texts }: TolerationFields, { dialect: { fields } }: AdmittedPod): Data {
  const written = Object.entries(texts).flatMap(([name, text]) => (text ? [[name, text] as const] : []));
  return {
    ...Object.fromEntries(written),
    ...(seconds && fields.seconds ? { [fields.seconds]: Number(seconds) } : {}),
  };
}
