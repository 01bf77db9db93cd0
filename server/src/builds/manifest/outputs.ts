// What a manifest gives: each of its documents, and each patch that is written in one.
import { attempt, NotChecked } from "../../base/limits";
import type { Source } from "../../base/source";
import { stringAt, type Value } from "../../base/value";
import { mayHoldList } from "../../catalog/placement-keywords";
import { documentsOf, readDocument } from "../../lang/yaml/reader";
import type { Loader } from "../../lang/yaml/scalars";
import { identityOf, itemsOfList, sitesOfObject } from "../../model/objects/lists";
import type { Project } from "../build";
import { isJsonPatch } from "../kustomize/json-patch";
import { inlinePatches, patchingsOf, targetsOfFile, type Patching } from "../kustomize/kustomization";
import { isPatchedValuesFile, mayBePatched, patchedValuesIn } from "../kustomize/patch-reach";
import type { Output, Receiver, Reliance } from "../output";
import { relianceOfScripts } from "../scripts";
import { candidates, parsedDocuments } from "./documents";
import { lacksImages } from "./manifest-members";

/** One of the `valuesFrom` of a Flux HelmRelease. */
const SETS_BY_INDEX = /\btargetPath["']?:.*([tT]olerations|[tT]aints)\[\d/;

export function outputsOfManifest(file: string, project: Project): Output[] {
  const loader = (): Loader => (targetsOfFile(file, project).length > 0 ? "kustomize" : "kubectl");
  const parsed = parsedDocuments(file, project, (text) => mayHoldList(text, project.settings));
  const trees = new Map(parsed.map(({ source, tree }) => [source.text, tree]));
  const whole = project.read(file);
  const scripts = (): Reliance => relianceOfScripts([file], project);

  return (whole ? documentsOf(whole) : []).flatMap((source, index) => {
    const document = { index, start: source.locate(0, 0).start };
    const outputOf = (
      id: string,
      { text }: Source,
      read: () => Value,
      uses: readonly Patching[] | undefined,
    ): Output => ({
      id,
      text,
      document,
      receiver: uses ? receiverOf(unlessBroken(read), uses, project) : "cluster",
      reliance: uses && (SETS_BY_INDEX.test(text) ? { ...scripts(), onIndexes: true } : scripts()),
      read() {
        const value = unlessBroken(read);
        return { value, sites: value ? sitesOfObject(value, project.settings) : [], hasListsInStrings: true };
      },
    });
    const tree = trees.get(source.text);
    const read = (): Value => readDocument(source, { loader, tree });
    // A document with no list is parsed only if it changes.
    if (!tree) return [outputOf(`${file} ${index}`, source, read, undefined)];
    const value = unlessBroken(read);
    const patches = (value ? inlinePatches(value, file) : []).flatMap(({ source, ...patching }) =>
      candidates(source).map((patch) => ({ patch, patching })),
    );
    return [
      outputOf(`${file} ${index}`, source, read, patchingsOf(file, project)),
      ...(value ? patchedValuesIn(value, project) : []).map((values, inner): Output => ({
        id: `${file} ${index} values ${inner}`,
        document,
        receiver: "unknown",
        read: () => ({ value: values, sites: [] }),
      })),
      ...patches.map(({ patch, patching }, inner) =>
        outputOf(`${file} ${index} ${inner}`, patch, () => readDocument(patch), [patching]),
      ),
    ];
  });
}

function receiverOf(document: Value | undefined, uses: readonly Patching[], project: Project): Receiver {
  if (!document) return "cluster";
  const at = document.origin.span;
  if (isPatchedValuesFile(at.file, project)) return "unknown";
  const objects = itemsOfList(document, identityOf(document))?.map(([item]) => item) ?? [document];
  const named = objects.flatMap((object) => {
    const own = { kind: stringAt(object, "kind"), name: stringAt(object, "metadata", "name") };
    // A document with no kind that is no patch is no object either.
    if (uses.length === 0) return own.kind === undefined ? [] : [own];
    return uses.map(({ target, name }) => (target ? { kind: target.kind, name } : own));
  });
  if (named.some((object) => mayBePatched({ ...object, at }, project))) return "unknown";
  return uses.length > 0 || isJsonPatch(document) || lacksImages(document, project) ? "patched object" : "cluster";
}

function unlessBroken(read: () => Value): Value | undefined {
  const value = attempt(read);
  return value instanceof NotChecked ? undefined : value;
}
