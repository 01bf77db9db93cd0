import { basename, dirname, resolve } from "node:path";
import { findKind, KINDS } from "../../catalog/kubernetes";
import { visitFields } from "../../scheduling/locate";
import { groupBy } from "../../values/group";
import { attempt, NotChecked } from "../../values/limits";
import type { Source } from "../../values/source";
import { isString, itemsAt, stringAt, type Value, valueAt } from "../../values/value";
import { embeddedSource } from "../../yaml/embedded";
import { readDocuments } from "../../yaml/reader";
import type { Project } from "../route";
import type { Identity } from "./objects";

const KUSTOMIZATION = /^(kustomization\.ya?ml|Kustomization)$/;
const PATCH_LISTS = ["patches", "patchesJson6902", "patchesStrategicMerge"];

/** kustomize's own kinds, and those of Flux and Argo CD that hand patches to it. */
const KINDS_WITH_PATCHES = ["Kustomization", "Component", "HelmRelease", "Application", "ApplicationSet"];

/** What a patch is applied to: with no kind, anything. Undefined where the text says for itself what it is. */
export type Target = Identity | undefined;

/** A file that a kustomization lists. */
interface Use {
  readonly file: string;
  readonly target: Target;
}

export interface InlinePatch {
  readonly source: Source;
  readonly target: Target;
}

export function isKustomization(file: string): boolean {
  return KUSTOMIZATION.test(basename(file));
}

export function inlinePatches(document: Value, file: string): InlinePatch[] {
  if (!isKustomization(file) && !KINDS_WITH_PATCHES.includes(stringAt(document, "kind") ?? "")) return [];
  return patchEntries(document).flatMap((entry) => {
    const source = embeddedSource(valueAt(entry, "patch") ?? entry);
    return source ? [{ source, target: targetOf(entry) }] : [];
  });
}

/** One target for each time that a kustomization in scope lists this file. The first call searches the scope. */
export function targetsOfFile(file: string, project: Project): readonly Target[] {
  const listedIn = (kustomization: string): Use[] =>
    project.memo(`kustomize:${kustomization}`, () => usesIn(kustomization, project), { comparable: true });
  const uses = project.memo("kustomize", () =>
    groupBy(project.find(KUSTOMIZATION).flatMap(listedIn), (use) => use.file),
  );
  return uses.get(file)?.map(({ target }) => target) ?? [];
}

function usesIn(kustomization: string, project: Project): Use[] {
  const documents = attempt(() => readDocuments(project.read(kustomization)));
  if (documents instanceof NotChecked) return [];
  const entries = documents.flatMap((document) => [...itemsAt(document, "resources"), ...patchEntries(document)]);
  return entries.flatMap((entry) => {
    const path = valueAt(entry, "path") ?? entry;
    return isString(path) ? [{ file: resolve(dirname(kustomization), path.text), target: targetOf(entry) }] : [];
  });
}

function patchEntries(document: Value): Value[] {
  const entries: Value[] = [];
  visitFields(document, ({ name }, parent) => {
    if (PATCH_LISTS.includes(name)) entries.push(...itemsAt(parent, name));
    // A chart's values are none of kustomize's business.
    return !PATCH_LISTS.includes(name) && !name.startsWith("values");
  });
  return entries;
}

/** A target's fields are regular expressions. Only a plain name says what the object is. */
function targetOf(entry: Value): Target {
  if (!valueAt(entry, "target")) return undefined;
  const [group = "", kind = ""] = [stringAt(entry, "target", "group"), stringAt(entry, "target", "kind")];
  if (!/^\w+$/.test(kind)) return {};
  // With no group it means the kind in any group, which is nearly always the built-in one.
  return { kind, group: /^[\w.-]+$/.test(group) ? group : findKind(KINDS, undefined, kind)?.groups?.[0] };
}
