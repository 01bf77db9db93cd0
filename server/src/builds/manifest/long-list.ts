// A List that would take too much memory to parse whole, as `kubectl get pods -A` prints for a large cluster. Each part is a build.
import { asInput, attempt, NotChecked, pastLimit } from "../../base/limits";
import { memoizeByIdentity } from "../../base/memoize";
import { startOf } from "../../base/span";
import { mentionsList } from "../../catalog/keywords";
import { mentionsMutation, mentionsPool } from "../../catalog/placement-keywords";
import { parseTree } from "../../lang/yaml/parse";
import { documentsOf } from "../../lang/yaml/reader";
import { isCollection, type Parse, type YamlNode } from "../../lang/yaml/tree";
import { REFUSALS } from "../../model/refusals";
import { dataObject, type Build, type BuiltObject } from "../build";
import { fileText, type ListParts, type Project } from "../project";
import { parsedDocuments } from "./documents";
import { objectOf, readValue } from "./objects";

/** In characters: about 200 pods. Parsed whole, a list takes some fifty times its size. */
const LONG = 1_000_000;

/** The reasons that the scheduler gives for a pod that it has not bound. */
const WAITS = /Unschedulable|SchedulingGated|SchedulerError/;

/**
 * Undefined for any other file. The pools are a build of their own, so that the cluster holds on to no pod. A fix is
 * verified on the `whole`, since it moves the cuts.
 */
export function buildsOfLongList(file: string, whole: Build, project: Project): Build[] | undefined {
  const parts = isLong(file, project) ? project.partsOf(file) : undefined;
  if (!parts) return undefined;
  const indexes = Array.from({ length: parts.count }, (_, index) => index);
  const poolsIn = (index: number): BuiltObject[] => {
    const { text } = parts.read(index);
    return mentionsPool(text, project.settings) || mentionsMutation(text) ? objectsIn(parts, index, file, project) : [];
  };
  const pools = (index: number): BuiltObject => ({
    ...dataObject(`${file} ${index} pools`, undefined, { receiver: "unknown" }),
    clusterObjects: () =>
      poolsIn(index).flatMap((object) => object.clusterObjects().filter(({ kind }) => kind !== "workload")),
  });
  return [
    {
      id: `list-pools:${file}`,
      evaluate(interest) {
        if (typeof interest !== "object") return { objects: interest === "placement" ? indexes.map(pools) : [] };
        if (parsedDocuments(file, project).some(({ tree }) => "failure" in tree))
          throw pastLimit(REFUSALS.listNotParsedWhole, startOf(file));
        return whole.evaluate(interest);
      },
    },
    ...indexes.map((index) => partBuild(index, file, project)),
  ];
}

function partBuild(index: number, file: string, project: Project): Build {
  const id = `list-part:${file}:${index}`;
  const read = (): BuiltObject[] => {
    const parts = project.partsOf(file);
    return (parts ? objectsIn(parts, index, file, project) : []).map((object) => ({
      ...object,
      lists() {
        const { sites, skipped } = object.lists();
        return { sites, skipped: skipped.map(asInput) };
      },
      clusterObjects: () => object.clusterObjects().filter(({ kind }) => kind === "workload"),
    }));
  };
  return {
    id,
    hasOnlyWorkloads: () => true,
    mayName: (text) => project.partsOf(file)?.read(index).text.includes(text) ?? true,
    evaluate: (interest) => ({ objects: typeof interest === "object" ? [] : project.memo(id, read) }),
  };
}

/** A list with aliases is parsed whole if it can be, since an anchor may be in another part. */
function isLong(file: string, project: Project): boolean {
  const source = attempt(() => project.read(file));
  if (source instanceof NotChecked) return source.limit === "size";
  if (!source || source.text.length < LONG || !project.partsOf(file)) return false;
  return !project.memoData(`has-aliases:${file}`, () => mayHaveAliases(fileText(file, project)));
}

function mayHaveAliases(text: string): boolean {
  const namesAfter = (sign: RegExp): string[] => Array.from(text.matchAll(sign), ([, name = ""]) => name);
  const anchors = new Set(namesAfter(/&(?<=[\s[{,].)([^\s[\]{},]+)/g));
  return anchors.size > 0 && namesAfter(/\*([^\s[\]{},]+)/g).some((name) => anchors.has(name));
}

function objectsIn(parts: ListParts, index: number, file: string, project: Project): BuiltObject[] {
  const reader = memoizeByIdentity(readValue);
  return documentsOf(parts.read(index)).map((source, inner) => {
    const tree = trimmed(parseTree(source.text), source.text);
    const written = { id: `${file} ${index} ${inner}`, file, project, source, tree, document: undefined };
    // Now, so that what it reads is an input of the result that keeps it.
    reader(written);
    return objectOf(written, reader);
  });
}

/** Drops the `status` of each pod and node, unless it mentions a list or says why the pod waits. It is most of a node's tree, which the cluster keeps. */
function trimmed(tree: Parse, text: string): Parse {
  if ("failure" in tree) return tree;
  // kubectl writes none, and each part could expand its own to the limit on nodes.
  const [alias] = tree.aliases;
  if (alias) return { failure: "limit", message: REFUSALS.aliasInLongList, offset: alias.start };
  const items = fieldIn(tree.root, "items");
  for (const { value: item } of items && isCollection(items) ? items.entries : []) {
    const [kind, status] = [fieldIn(item, "kind"), fieldIn(item, "status")];
    const isLive = kind?.kind === "scalar" && (kind.text === "Pod" || kind.text === "Node");
    if (!isLive || !status || !isCollection(status)) continue;
    const written = text.slice(status.start, status.end);
    if (!mentionsList(written) && !WAITS.test(written)) status.entries.length = 0;
  }
  return tree;
}

function fieldIn(node: YamlNode, name: string): YamlNode | undefined {
  return node.kind === "map"
    ? node.entries.find(({ key }) => key?.kind === "scalar" && key.text === name)?.value
    : undefined;
}
