// Finds the patches and replacements that speak of a list.
import { orUndefined } from "../../base/limits";
import type { Span } from "../../base/span";
import { isString, itemsAt, stringAt, valueAt, type Value } from "../../base/value";
import { REPLACED_FIELDS } from "../../catalog/admission";
import { mentionsList } from "../../catalog/keywords";
import { readDocuments } from "../../lang/yaml/reader";
import { valuesIn } from "../../model/lists/by-name";
import { fileText, type Project } from "../project";
import {
  applierOf,
  inlinePatches,
  MANIFEST_FILE,
  objectPatches,
  patchingsOf,
  plainName,
  selectedBy,
  transformerFiles,
  type Patching,
} from "./kustomization";

/** A patch or replacement that speaks of a list. What is undefined may be anything. */
export interface ListPatch extends Pick<Patching, "by" | "component"> {
  readonly at: Span;
  readonly kind?: string;
  readonly name?: string;
  /** What a Flux Kustomization or an Argo CD Application builds, as it is written. */
  readonly path?: string;
  /** It belongs to a HelmRelease, and so reaches only what a chart prints. */
  readonly isPostRenderer?: boolean;
}

const REPLACES = /\bfield[pP]aths?\b/;
const NAMES_PATCHES = /\bpatches|\bkind["']?:\s*["']?Patch/;

export function listPatchesIn(project: Project): readonly ListPatch[] {
  const files = (): string[] => [...project.find(MANIFEST_FILE), ...project.find(/^Kustomization$/)];
  const inFile = (file: string): ListPatch[] =>
    project.memoData(`list-patches:${file}`, () => listPatchesOf(file, project));
  return project.memoData("list-patches", () => files().flatMap(inFile));
}

function listPatchesOf(file: string, project: Project): ListPatch[] {
  const text = fileText(file, project);
  const patchings = patchingsOf(file, project);
  const speaksOfList = ({ start, end }: Span): boolean => mentionsList(text.slice(start, end));
  if (patchings.length === 0 && !REPLACES.test(text) && !NAMES_PATCHES.test(text)) return [];
  if (!text.includes("Transformer") && !mentionsList(text)) return [];

  const documents = orUndefined(() => readDocuments(project.read(file), { keepPlaceholders: true }));
  if (!documents)
    return patchings.map((patching) => listPatch({ file, start: 0, end: text.length }, undefined, patching));
  return documents.flatMap((document) => {
    const inline = inlinePatches(document, file).flatMap(({ source, ...patching }) => {
      const patches = orUndefined(() => readDocuments(source)) ?? [undefined];
      const at = source.locate(0, source.text.length);
      return patches.map((patch) => listPatch(at, patch, patching));
    });
    const written = [
      ...patchings.map((patching) => listPatch(document.origin.span, document, patching)),
      ...objectPatches(document, file).map(({ patch, ...patching }) => listPatch(patch.origin.span, patch, patching)),
      ...inline,
    ];
    const bounds = patchings.length === 0 && boundsOf(document);
    return [
      ...written.filter(({ at }) => speaksOfList(at)).map((patch) => ({ ...patch, ...bounds })),
      ...replacementsIn(document, file),
      ...transformerIn(document, speaksOfList(document.origin.span), project),
    ];
  });
}

/** How far the patches in an object of Flux or Argo CD reach. */
function boundsOf(document: Value): Pick<ListPatch, "path" | "isPostRenderer"> {
  const kind = stringAt(document, "kind");
  if (kind === "HelmRelease") return { isPostRenderer: true };
  return { path: stringAt(document, "spec", ...(kind === "Application" ? ["source", "path"] : ["path"])) };
}

/** A patch with no target names its object itself. */
function listPatch(at: Span, patch: Value | undefined, { target, name, ...applier }: Patching): ListPatch {
  return target
    ? { at, kind: target.kind, name, ...applier }
    : { at, kind: stringAt(patch, "kind"), name: plainName(stringAt(patch, "metadata", "name")), ...applier };
}

/** A replacement, like one of the older `vars`, depends on the list that it reads as well as on one that it writes. */
function replacementsIn(document: Value, file: string): ListPatch[] {
  return valuesIn(document).flatMap((part) => {
    const ofVar = valueAt(part, "fieldref", "fieldpath") ?? valueAt(part, "fieldref", "fieldPath");
    const paths = [...itemsAt(part, REPLACED_FIELDS), valueAt(part, "fieldPath"), ofVar];
    const selector = valueAt(part, "select") ?? valueAt(part, "objref") ?? part;
    const isOfList = paths.some((path) => isString(path) && mentionsList(path.text));
    return isOfList ? [{ at: part.origin.span, ...selectedBy(selector), ...applierOf(document, file) }] : [];
  });
}

function transformerIn(document: Value, speaksOfList: boolean, project: Project): ListPatch[] {
  const files = transformerFiles(document);
  const isOfList = files && (speaksOfList || files.some((file) => mentionsList(fileText(file, project))));
  return isOfList ? [{ at: document.origin.span, ...selectedBy(valueAt(document, "target")) }] : [];
}
