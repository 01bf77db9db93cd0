// Finds the workloads and live pods that a question is about, and answers for each in each of its clusters.
import { groupsOf, uniqueBy, type NonEmpty } from "../../base/collections";
import { spanKey, type Span } from "../../base/span";
import { isKnown } from "../../model/admission";
import type { Pool } from "../../model/pools/pool";
import { provenanceOf } from "../../model/provenance";
import { isLivePod, selectionOf, type Workload } from "../../model/workloads/workload";
import type { Cluster } from "../../placement/cluster";
import type { Row } from "../../placement/grid";
import { mayConcern, namedBy, ownersOf, queriesOf, stemOf } from "../../placement/names";
import { showRequirement } from "../../placement/pool-verdicts";
import type { Why } from "../../placement/why";
import { byCluster } from "../placement/by-cluster";
import { spansOf } from "../placement/listed-workloads";
import type { Placement } from "../placement/placements";
import { inSlices, type OnProgress } from "../slices";
import type { Workspace } from "../workspace";
import { AnswerMaker, type Found } from "./answer";
import { merged } from "./merge";
import { NearNames } from "./near-names";
import { Search, type IsWanted } from "./search";

/** Each part that is given narrows down what is meant. Names other than `name` are as a grid shows them. */
export interface Question {
  /** Of a workload or a pod, as `taintlint why` takes it. */
  readonly name?: string;
  /** Has a part of the workload's text. */
  readonly at?: Span;
  readonly row?: Pick<Row<unknown>, "kind" | "name" | "namespace" | "variant">;
  readonly root?: string;
  readonly cluster?: string;
  /** The pool that the advice is to be about. */
  readonly pool?: { readonly name?: string; readonly at?: Span };
}

export interface Reply<Place> {
  /** What needs attention comes first. */
  readonly answers: readonly Why<Place>[];
  readonly others: NearNames;
}

/** A workload in one of the clusters that it goes to. */
interface Deployed<Place> extends Found<Place> {
  readonly cluster: Cluster;
  readonly isAssigned: boolean;
  readonly isComplete: boolean;
  readonly root: string;
}

interface Picked<Place> {
  /** Those that the question is about, and those that their pods may belong to. */
  readonly all: readonly Deployed<Place>[];
  readonly meant: readonly Deployed<Place>[];
  readonly podName: string | undefined;
}

/** `placeOf` must give equal data for one span. Where files can change meanwhile, run this in `retryOnChange`. */
export async function askWhy<Place>(
  workspace: Workspace,
  files: readonly string[],
  question: Question,
  placeOf: (span: Span) => Place,
  onProgress?: OnProgress,
): Promise<Reply<Place>> {
  const queries = question.name === undefined ? undefined : queriesOf(question.name);
  const name = queries?.[0]?.name;
  const others = new NearNames(name);
  const isWanted: IsWanted = (workload, scope) => {
    others.note(workload, scope);
    return name === undefined || mayConcern(name, workload);
  };
  const pick = (search: Search): Picked<Place> => {
    const all = search.placements().flatMap((each) => deployedIn(each, new AnswerMaker(workspace, each.root, placeOf)));
    const named = queries && namedBy(queries, workloadsOf(all));
    const picked = named && new Set(named.workloads);
    const meant = all.filter((each) => (picked?.has(each.workload) ?? true) && isMeant(each, question));
    return { all, meant, podName: named?.isByPodName ? name : undefined };
  };
  const find = async (keyword?: string): Promise<Picked<Place>> => {
    const search = new Search(workspace, isWanted, keyword, onProgress);
    await search.read(files);
    let picked = pick(search);
    if (lacksDeclared(picked)) picked = await search.readCompanions().then(() => pick(search));
    if (picked.meant.length > 0 || name === undefined) return picked;
    // The nearest names may be anywhere.
    return search.hasSkipped ? find() : search.readAbsentCharts(name).then(() => pick(search));
  };
  const answers = await answersFor(await find(name && stemOf(name)), question);
  return { answers: merged(answers), others };
}

function lacksDeclared({ all, meant }: Picked<unknown>): boolean {
  const written = workloadsOf(all).filter(({ live }) => !live);
  const pod = meant[0]?.workload;
  return !pod || (meant.every(({ workload }) => workload.live) && ownersOf(pod, written).length === 0);
}

async function answersFor<Place>({ all, meant, podName }: Picked<Place>, question: Question): Promise<Why<Place>[]> {
  const written = all.filter(({ workload }) => !workload.live);
  const [answers, answered] = [new Array<Why<Place>>(), new Map<Workload, Set<Cluster>>()];
  const answer = (one: Deployed<Place>, pods: readonly Workload[], declared: Found<Place> | undefined): void => {
    const { maker, cluster, isAssigned, isComplete } = one;
    const isAim = question.pool && ((pool: Pool) => isPool(pool, question, maker));
    answers.push({ ...maker.answer(one, { cluster, isAssigned, isComplete, declared, pods, isAim }), podName });
  };
  const answerPods = (like: NonEmpty<Deployed<Place>>): void => {
    const owners = declaredFor(like[0], written);
    for (const owner of owners.length > 0 ? owners : [undefined]) answer(like[0], workloadsOf(like), owner);
    // A pod that waits says all that its workload would. After a bound one, the workload says where the next may go.
    const told = owners.filter(({ workload }) => !like[0].workload.nodeName || workload.resourceKind === "Pod");
    for (const { workload } of like[0].isAssigned ? told : [])
      answered.set(workload, new Set([like[0].cluster, ...(answered.get(workload) ?? [])]));
  };
  await inSlices(likePodsAmong(meant), answerPods);
  const rest = meant.filter(({ workload, cluster }) => !isLivePod(workload) && !answered.get(workload)?.has(cluster));
  await inSlices(rest, (one) => answer(one, [], one));
  return answers;
}

function workloadsOf(deployed: readonly Deployed<unknown>[]): Workload[] {
  return [...new Set(deployed.map(({ workload }) => workload))];
}

/** A live pod is in the cluster of the live nodes, if there are any. */
function deployedIn<Place>(placement: Placement, maker: AnswerMaker<Place>): Deployed<Place>[] {
  const { root, fleet, workloads } = placement;
  const { pools } = fleet.whole;
  const live = fleet.clusters().filter(({ pools }) => pools.some(({ isLive }) => isLive));
  const written = byCluster({ ...placement, workloads: workloads.filter((each) => !isLivePod(each)) });
  const pods = workloads.filter(isLivePod).flatMap((workload) => {
    const { clusters, isCertain } = fleet.assign(provenanceOf(workload));
    const choices = [clusters.filter((each) => live.includes(each)), live].find(({ length }) => length > 0);
    const isAssigned = choices ? choices.length === 1 : isCertain;
    return (choices ?? clusters).map((cluster) => ({
      root,
      maker,
      pools,
      workload,
      cluster,
      isAssigned,
      isComplete: cluster.isComplete,
    }));
  });
  const declared = written.flatMap(({ cluster, workloads }) =>
    workloads.map((workload) => {
      const provenance = provenanceOf(workload);
      const { isCertain: isAssigned } = fleet.assign(provenance);
      const { isComplete } = (isAssigned ? fleet.judgeOf(provenance, cluster) : undefined) ?? cluster;
      return { root, maker, pools, workload, cluster, isAssigned, isComplete };
    }),
  );
  return [...pods, ...declared];
}

function isMeant({ workload, maker, cluster, root }: Deployed<unknown>, question: Question): boolean {
  const { row, at } = question;
  const isRow = ({ kind, ...names }: NonNullable<typeof row>): boolean =>
    kind === workload.resourceKind &&
    (["name", "namespace", "variant"] as const).every((part) => maker.namesOf(workload)[part] === names[part]);
  const spans = (): (Span | undefined)[] => [maker.spanOf(workload), workload.list?.origin.span, ...spansOf(workload)];
  return (
    (question.root ?? root) === root &&
    (question.cluster === undefined || question.cluster === maker.nameOf(cluster)) &&
    (!row || isRow(row)) &&
    (!at || spans().some((span) => touches(span, at)))
  );
}

function isPool(pool: Pool, { pool: { name, at } = {} }: Question, maker: AnswerMaker<unknown>): boolean {
  return maker.poolNameOf(pool) === name && (!at || touches(maker.spanOf(pool), at));
}

function touches(span: Span | undefined, { file, start, end }: Span): boolean {
  return span?.file === file && span.start <= end && start <= span.end;
}

/** The pods of one controller that are all bound, or that ask for the same. */
function likePodsAmong<Place>(deployed: readonly Deployed<Place>[]): NonEmpty<Deployed<Place>>[] {
  const pods = deployed.filter(({ workload }) => isLivePod(workload));
  return groupsOf(pods, ({ cluster }) => cluster).flatMap((own) =>
    groupsOf(own, ({ workload, cluster }) => {
      const { namespace, live, name, nodeName } = workload;
      return JSON.stringify([namespace, live?.owner ?? name, nodeName ? "bound" : cluster.likenessOf(workload)]);
    }),
  );
}

/** Where several builds make a pod's workload, those that go to its cluster, and of those the ones that it looks like. */
function declaredFor<Place>(
  { workload: pod, cluster }: Deployed<Place>,
  all: readonly Deployed<Place>[],
): Deployed<Place>[] {
  const owners = new Set(ownersOf(pod, workloadsOf(all)));
  const [selected, tolerated] = [selectionOf(pod).map(showRequirement), pod.tolerations.known.map(({ key }) => key)];
  const tests = [
    (each: Deployed<Place>) => each.cluster === cluster,
    ({ workload }: Deployed<Place>) => selectionOf(workload).every((each) => selected.includes(showRequirement(each))),
    ({ workload }: Deployed<Place>) => selectionOf(workload).length === selected.length,
    ({ workload }: Deployed<Place>) =>
      workload.tolerations.known.filter(isKnown).every(({ key }) => tolerated.includes(key)),
  ];
  const best = tests.reduce(
    (left, test) => (left.some(test) ? left.filter(test) : left),
    all.filter(({ workload }) => owners.has(workload)),
  );
  // Any build of it will do to say where a bound pod comes from.
  return uniqueBy(best, ({ workload }) => (pod.nodeName ? spanKey(workload.at) : workload));
}
