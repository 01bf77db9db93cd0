// Which workloads and live pods a name stands for, and which workload a live pod belongs to.
import { distance } from "fastest-levenshtein";
import { INNER_CONTROLLERS } from "../catalog/admission";
import type { ObjectName } from "../model/workloads/toleration";
import { isLivePod, type Workload } from "../model/workloads/workload";

/** One way to read `NAME`, `NAMESPACE/NAME`, `KIND/NAME` or `NAMESPACE/KIND/NAME`. */
export interface Query {
  readonly name: string;
  readonly namespace?: string;
  /** In lower case. */
  readonly kind?: string;
}

const SHORT_KINDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ...{ po: "pod", deploy: "deployment", ds: "daemonset", sts: "statefulset", rs: "replicaset" },
    ...{ rc: "replicationcontroller", cj: "cronjob", job: "job" },
  }),
);

/** One word before the name is a kind if Kubernetes has that kind. Else it may be a namespace or a custom kind. */
export function queriesOf(text: string): Query[] {
  const [name = "", second, third, ...more] = text.split("/").reverse();
  if (name === "" || more.length > 0) return [];
  if (second === undefined) return [{ name }];
  // As in `deployments.apps`.
  const [word = ""] = second.toLowerCase().split(".");
  const builtIn = SHORT_KINDS.get(word) ?? [...SHORT_KINDS.values()].find((kind) => isKind(word, kind));
  const asKind = { name, kind: builtIn ?? word, namespace: third };
  return third === undefined ? [asKind, { name, namespace: second }] : [asKind];
}

function isKind(word: string | undefined, kind: string): boolean {
  return word === undefined || [kind.toLowerCase(), `${kind.toLowerCase()}s`].includes(word);
}

/** A generated name is cut to this, before its five random characters. */
const LONGEST_STEM = 58;

/** As much of a name as its pods' names are sure to start with. */
export function stemOf(name: string): string {
  return name.slice(0, LONGEST_STEM);
}

/** A cheap test that every workload passes which a name may stand for, and those that its pods may belong to. */
export function mayConcern(name: string, workload: Workload): boolean {
  const isRelated = (other: string | undefined): boolean =>
    !!other && (name.startsWith(stemOf(other)) || other.startsWith(stemOf(name)));
  return isRelated(workload.name) || isRelated(workload.live?.owner?.name);
}

export interface Named {
  readonly workloads: readonly Workload[];
  /** They do not have the name themselves, but make pods with such a name. */
  readonly isByPodName: boolean;
}

/** The workloads and live pods that have the name, or whose controller has. Failing those, the maker of such a pod. */
export function namedBy(queries: readonly Query[], all: readonly Workload[]): Named {
  const isBuiltIn = [...SHORT_KINDS.values()].includes(queries[0]?.kind ?? "");
  for (const isByPodName of [false, true]) {
    for (const query of queries) {
      const { name, namespace, kind } = query;
      const isIt = (object: ObjectName): boolean => object.name === name && isKind(kind, object.resourceKind);
      const found = isByPodName
        ? makersOf(query, all)
        : all.filter((each) => [each, ...controllersOf(each, name)].some(isIt));
      // Else `daemonset/web` would find a Deployment that names no namespace.
      const isStrict = isBuiltIn && kind === undefined;
      const workloads = inNamespace(namespace, found).filter((each) => !isStrict || each.namespace !== undefined);
      if (workloads.length > 0) return { workloads, isByPodName };
    }
  }
  return { workloads: [], isByPodName: false };
}

/** One with no namespace may be deployed to any. It counts unless the files have one that names this namespace. */
function inNamespace(namespace: string | undefined, workloads: readonly Workload[]): readonly Workload[] {
  if (namespace === undefined) return workloads;
  const sure = workloads.filter((each) => each.namespace === namespace);
  return sure.some(({ live }) => !live) ? sure : [...sure, ...workloads.filter((each) => each.namespace === undefined)];
}

/** Those of the `written` workloads that a live pod may belong to. */
export function ownersOf(pod: Workload, written: readonly Workload[]): readonly Workload[] {
  const { name = "", namespace } = pod;
  const controllers = pod.live?.owner ? controllersOf(pod) : [pod];
  const isOwner = (each: Workload): boolean =>
    controllers.some((one) => one.name === each.name && one.resourceKind === each.resourceKind);
  // The owner of an operator's pod is made by the operator.
  const byName = makersOf({ name }, written).filter((each) => !pod.live?.owner || !isBuiltInKind(each));
  const choices = [written.filter(isOwner), byName].map((found) => inNamespace(namespace, found));
  return choices.find((found) => found.length > 0) ?? [];
}

/** What someone would edit to change a live pod: the Deployment, and not its ReplicaSet. */
export function topControllerOf(pod: Workload): ObjectName | undefined {
  const [owner, outer] = controllersOf(pod);
  return outer ?? owner;
}

function isBuiltInKind({ resourceKind }: ObjectName): boolean {
  return [...SHORT_KINDS.values()].includes(resourceKind.toLowerCase());
}

/** A live pod's owner, and what may own that. One with no owner may be a pod of whatever has the name `asked`. */
function controllersOf(pod: Workload, asked?: string): ObjectName[] {
  if (!isLivePod(pod)) return [];
  const owner = pod.live?.owner;
  if (!owner) {
    const guesses = [...POD_ENDINGS.keys()].map((resourceKind) => ({ resourceKind, name: asked }));
    return guesses.filter((guess) => makesName(guess, pod.name ?? ""));
  }
  const name = INNER_ENDINGS.get(owner.resourceKind)?.exec(owner.name ?? "")?.[1];
  const outer = [...INNER_CONTROLLERS].filter(([, inner]) => name !== undefined && inner === owner.resourceKind);
  return [owner, ...outer.map(([resourceKind]) => ({ resourceKind, name }))];
}

/** Kubernetes uses no vowels, so that no word comes of it. Whatever has a digit is no word either. */
const RANDOM = String.raw`(?:[b-df-hj-np-tv-xz]{5}|(?=[a-z]{0,4}\d)[a-z\d]{5})`;
const HASH = String.raw`(?:[bcdf]{6,10}|(?=[a-z]{0,9}\d)[a-z\d]{5,10})`;
const MINUTES = String.raw`\d{8,10}`;
const INDEX = String.raw`(?:\d+-)?`;

/** What a controller puts after its name and a hyphen. */
const POD_ENDINGS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    ...{ Deployment: `${HASH}-[a-z\\d]{5}`, ReplicaSet: RANDOM, ReplicationController: RANDOM, DaemonSet: RANDOM },
    ...{ StatefulSet: "\\d+", Job: INDEX + RANDOM, CronJob: `${MINUTES}-${INDEX}[a-z\\d]{5}` },
  }).map(([kind, ending]) => [kind, new RegExp(`^${ending}$`)]),
);

/** The name of a ReplicaSet or Job, with that of the Deployment or CronJob that made it. */
const INNER_ENDINGS: ReadonlyMap<string, RegExp> = new Map([
  ["ReplicaSet", new RegExp(`^(.+)-${HASH}$`)],
  ["Job", new RegExp(`^(.+)-${MINUTES}$`)],
]);

function makesName({ resourceKind, name }: ObjectName, pod: string): boolean {
  if (!name) return false;
  // A `generateName`.
  if (name.endsWith("-")) return pod.startsWith(name) && new RegExp(`^${RANDOM}(-|$)`).test(pod.slice(name.length));
  const own = POD_ENDINGS.get(resourceKind);
  const endings = own ? [own] : resourceKind === "Pod" ? [] : [...POD_ENDINGS.values()];
  if (pod.startsWith(`${name}-`) && endings.some((ending) => ending.test(pod.slice(name.length + 1)))) return true;
  const [stem, start] = [stemOf(pod), stemOf(`${name}-`)];
  const isCut = pod.length === LONGEST_STEM + 5 && stem.startsWith(start) && !stem.slice(start.length).includes("-");
  return isCut && endings.length > 0 && resourceKind !== "StatefulSet";
}

/** Those that make a pod, ReplicaSet or Job of this name. Failing those, a release whose pods' names are not known. */
function makersOf({ name, kind }: Query, all: readonly Workload[]): readonly Workload[] {
  const makesInner = ({ resourceKind, name: own }: Workload): boolean => {
    const inner = INNER_CONTROLLERS.get(resourceKind) ?? "";
    return isKind(kind, inner) && !!own && INNER_ENDINGS.get(inner)?.exec(name)?.[1] === own;
  };
  const makers = all.filter((each) => (isKind(kind, "Pod") && makesName(each, name)) || makesInner(each));
  const releases = all.filter(
    (each) => (each.unknownReceiver ?? each.unread) && !isBuiltInKind(each) && name.startsWith(`${each.name ?? "/"}-`),
  );
  const found = makers.some((each) => !releases.includes(each)) ? makers : releases;
  const longest = Math.max(...found.map((each) => each.name?.length ?? 0));
  const nearest = found.filter((each) => each.name?.length === longest);
  // The values under `webhook` are for the pods with that word in their name.
  const rest = name.slice(longest).replaceAll("-", "");
  const isPart = ({ variant, unknownReceiver }: Workload): boolean =>
    !!unknownReceiver && !!variant && rest.startsWith(variant.toLowerCase().replace(/[.,].*|-/g, ""));
  return nearest.some(isPart) ? nearest.filter(isPart) : nearest;
}

/** How far a name is from what was typed, with or without the endings of a pod's. One that holds the other is near. */
export function distanceTo(typed: string, name: string): number {
  const words = typed.toLowerCase().split("-");
  const stems = [0, 1, 2].map((dropped) => ({ dropped, stem: words.slice(0, words.length - dropped).join("-") }));
  const scores = stems
    .filter(({ stem }) => stem !== "")
    .map(({ stem, dropped }) => {
      const edits = distance(stem, name.toLowerCase());
      const isPart = Math.min(stem.length, name.length) > 2 && (name.includes(stem) || stem.includes(name));
      return (isPart ? Math.min(edits, 2 + edits / 100) : edits) + dropped / 2;
    });
  return Math.min(...scores);
}
