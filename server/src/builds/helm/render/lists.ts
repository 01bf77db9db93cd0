// What one rendering shows: its lists, and the inputs that went into them.
import { uniqueBy } from "../../../base/collections";
import { spanKey, type Related } from "../../../base/span";
import { isString, itemsAt, type Repeat, type Value } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import type { BranchFlip } from "../../../lang/helm/evaluate/conditions";
import { usesOf, type Datum, type Guard, type Piece } from "../../../lang/helm/evaluate/datum";
import type { Rendering } from "../../../lang/helm/evaluate/job";
import { actionsOf, guardsOf } from "../../../lang/helm/evaluate/text";
import { RenderedDocument, trailOf } from "../../../lang/helm/output/document";
import type { Line } from "../../../lang/helm/output/lines";
import { isStructural, listLines } from "../../../lang/helm/output/outline";
import type { Action } from "../../../lang/helm/syntax/ast";
import { ANY_ITEM, isIndex, keyOf, type InputPath } from "../../../lang/helm/values/input-path";
import { looksLikeEntry } from "../../../model/lists/entry";
import { formOf, type ListSite } from "../../../model/lists/list-site";
import { isListSite, type Site } from "../../../model/site";
import { trailStep } from "../../../model/trail";
import type { Project } from "../../project";
import { PrintedDocument, renderTemplate, type TemplateBranch } from "./documents";
import { mentionsListCached } from "./engine";
import type { Reusable, TemplateRenderer } from "./renderer";

/** An input that a template prints, or gives to a function that refuses it. */
export interface InputUse extends TemplateBranch {
  readonly input: InputPath;
  /** The input itself, or a part of it. */
  readonly datum: Datum;
  /** The innermost first. */
  readonly actions: readonly Action[];
  readonly guards: readonly Guard[];
  /** It is printed with its name, as a field of a map. */
  readonly isEnclosed?: boolean;
  /** Tells apart the same use under guesses that put other text into its list. */
  readonly variant?: string;
}

/** An input that was printed as a list, or among the entries of one. */
export interface Landing extends InputUse {
  readonly site: ListSite;
  readonly manifest: RenderedManifest;
  readonly trail: readonly Related[];
}

/** One document of a rendering, with its lists. */
export interface RenderedManifest extends TemplateBranch {
  readonly lines: readonly Line[];
  /** Those that the rules may judge as they are. */
  readonly sites: readonly Site[];
  /** Kept only where nothing is guessed. */
  readonly document?: PrintedDocument;
}

export interface RenderResult extends TemplateBranch {
  readonly manifests: readonly RenderedManifest[];
  /** Only of the inputs that are named like a list. */
  readonly uses: readonly InputUse[];
  readonly landings: readonly Landing[];
  readonly flips: readonly BranchFlip[];
  readonly reads: ReadonlySet<string>;
}

/** `thorough` evaluates even the actions that seem far from a list. Throws `NotChecked` past a limit. */
export function renderLists({ renderer, guesses }: TemplateBranch, thorough = false): RenderResult {
  const result = renderer.keep(thorough ? "whole" : "quick", guesses, () => readLists({ renderer, guesses }, thorough));
  return result.renderer === renderer && result.guesses === guesses ? result : forBranch(result, { renderer, guesses });
}

/** Copies a result that was kept from another renderer, so that it refers to this one. */
function forBranch(result: RenderResult, { renderer, guesses }: TemplateBranch): RenderResult {
  const manifests = result.manifests.map((manifest) => ({ ...manifest, renderer, guesses }));
  const uses = result.uses.map((use) => ({ ...use, renderer, guesses }));
  const landings = result.landings.map((landing) => {
    const manifest = manifests[result.manifests.indexOf(landing.manifest)] ?? landing.manifest;
    return { ...landing, renderer, guesses, manifest };
  });
  return { renderer, guesses, manifests, uses, landings, flips: result.flips, reads: result.reads };
}

function readLists({ renderer, guesses }: TemplateBranch, thorough: boolean): Reusable<RenderResult> {
  const { rendering, documents } = renderTemplate({ renderer, guesses }, thorough ? "outline" : "near lists");
  const isGuessed = guesses.length > 0;
  const landings: Landing[] = [];
  const manifests = documents.map((printed) => {
    const { lines, parsed: document } = printed;
    const manifest = { renderer, guesses, lines, sites: [] as Site[], document: isGuessed ? undefined : printed };
    if (!document) return manifest;
    for (const found of printed.sites(renderer.project.settings)) {
      const site = isListSite(found)
        ? judgeablePart(found, document, renderer, isGuessed && renderer.engine.validates)
        : found;
      manifest.sites.push(site);
      if (isListSite(found) && isListSite(site))
        landings.push(...landingsAt(found.holder.value, site, document, manifest));
    }
    return manifest;
  });
  const { flips: flips, reads } = rendering;
  const uses = usesIn(rendering, { renderer, guesses });
  const isPlaced =
    uses.some(({ datum }) => isWritten(datum)) ||
    // The repair of a list that is misplaced or repeated may look at any line.
    manifests.some(({ sites }) =>
      sites.some((site) => !isListSite(site) || site.repeats.length > 0 || site.detached),
    ) ||
    mayPointIntoValues(
      rendering,
      manifests.map(({ lines }) => lines),
    );
  return { value: { renderer, guesses, manifests, uses, landings, flips: flips, reads }, pointsIntoValues: isPlaced };
}

/** Equal for inputs that the same actions print, as `web.tolerations` and `db.tolerations` in a loop over components. */
export function useKey({ renderer, input, actions, variant }: InputUse): string {
  return [renderer.file, variant, input.length, input.at(-1), ...actions.map(({ span }) => spanKey(span))].join("\0");
}

export function distinctUses<T extends InputUse>(uses: readonly T[]): T[] {
  return uniqueBy(uses, useKey);
}

function usesIn({ text, argumentErrors }: Rendering, branch: TemplateBranch): InputUse[] {
  const uses = new Map<string, InputUse>();
  const add = (datum: Datum, way: () => Pick<InputUse, "actions" | "guards" | "isEnclosed">): void => {
    if (!datum.input) return;
    // A path with `Values` in it comes of `.Values` inside `with` or `range`, and is no real input from there on.
    const mistake = datum.input.indexOf("Values");
    const end = datum.input.findLastIndex((name, index) => (mistake < 0 || index < mistake) && listKindOf(name));
    if (end < 0) return;
    const use = { ...branch, input: datum.input.slice(0, end + 1), datum, ...way() };
    const key = keyOf([...use.input, useKey(use)]);
    if (!uses.has(key)) uses.set(key, use);
  };
  for (const piece of text)
    if (piece.of)
      for (const datum of usesOf(piece.of))
        add(datum, () => ({ actions: actionsOf(piece), guards: guardsOf(piece), isEnclosed: piece.dumped === "key" }));
  for (const { datum, actions } of argumentErrors) add(datum, () => ({ actions, guards: [] }));
  return [...uses.values()];
}

function landingsAt(value: Value, site: ListSite, document: RenderedDocument, manifest: RenderedManifest): Landing[] {
  const { holder, kind, resourceKind } = site;
  const arrival = trailStep("becomes-list", holder.origin.span, kind, resourceKind);
  const landings = new Map<string, Landing>();
  for (const printed of [value, ...itemsAt(value)]) {
    const piece = document.pieceOf(printed);
    if (!piece) continue;
    for (const datum of document.inputsOf(printed)) {
      const path = datum.input ?? [];
      const isEntry = isIndex(path.at(-1) ?? "") || path.at(-1) === ANY_ITEM;
      const input = isEntry ? path.slice(0, -1) : path;
      if (input.length === 0 || landings.has(keyOf(input))) continue;
      const { renderer, guesses } = manifest;
      const [actions, guards] = [actionsOf(piece), guardsOf(piece)];
      const trail = [...trailOf(actions), arrival];
      landings.set(keyOf(input), { renderer, guesses, input, datum, actions, site, manifest, guards, trail });
    }
  }
  return [...landings.values()];
}

/**
 * The part of a rendered list that the rules may judge as it is. A chart that calls `fail` may do so for just the
 * guesses that make two of its branches meet, so what they repeat is `inDoubt`.
 */
function judgeablePart(
  site: ListSite,
  document: RenderedDocument,
  { project }: TemplateRenderer,
  inDoubt = false,
): ListSite {
  const { holder } = site;
  const { value } = holder;
  const printed = site.repeats.filter((repeat) => !inDoubt || alwaysMeet(repeat, project));
  // An input that is no list is blamed where it is written, once it is known what the template takes.
  const isInput = value.kind !== "list" && !formOf(value, site.dialect) && document.inputsOf(value).length > 0;
  const isMapByHole = value.kind === "map" && value.partial && !looksLikeEntry(value, site.dialect);
  // Probes have samples only for a list of maps. In any other dialect, an exact copy is judged where it is written.
  const given = site.dialect.form === "list" ? undefined : document.copiedFrom(value)?.field;
  if (given && !formOf(value, site.dialect)) return { ...site, holder: given, repeats: printed };
  if (isInput || (isMapByHole && !formOf(value, site.dialect))) {
    const unknown = { kind: "unknown", origin: value.origin } as const;
    return { ...site, holder: { ...holder, value: unknown }, entries: [], repeats: printed };
  }
  // A whole list of the user's that arrives as one entry is no fault of theirs.
  const entries = site.entries.filter(({ written }) => written.kind !== "list" || !document.copiedFrom(written)?.input);
  const copied = document.copiedFrom(value);
  const repeats = [...printed, ...(copied?.repeats ?? [])];
  const dialect = inDoubt && !copied?.written ? { ...site.dialect, unique: undefined } : site.dialect;
  // A blank between two commas may only be there because a condition could not be computed.
  const malformed = site.malformed?.filter(({ written }) => !isString(written) || written.text !== "");
  return { ...site, entries, malformed, repeats, dialect };
}

/**
 * Whether a finding or fix from this rendering may point into a values file. They are drawn from lists, from the lines
 * around them, and from values that are run as a template.
 */
export function mayPointIntoValues({ text, hasRunText }: Rendering, documents: readonly (readonly Line[])[]): boolean {
  if (hasRunText || text.some(({ written, of }) => written && of)) return true;
  const isPrinted = (line: Line | undefined): boolean =>
    line !== undefined && (line.pieces.some(isOfValues) || isPrinted(line.parent));
  return documents.some((lines) => {
    const lists = listLines(lines, mentionsListCached);
    return lines.some((line) => (lists.has(line) || isStructural(line)) && isPrinted(line));
  });
}

function isWritten({ written, field }: Datum): boolean {
  return written !== undefined || field !== undefined;
}

function isOfValues({ of }: Piece): boolean {
  return of !== undefined && (isWritten(of) || usesOf(of).some(isWritten));
}

const CONTROL = /\{\{-?\s*(if|with|range|define|block|else|end)\b/g;

/** Whether one of two equal keys is printed whenever the other is. False if a block ends between them and another opens. */
function alwaysMeet({ lost, kept }: Repeat, project: Project): boolean {
  const [first, second] = [lost.origin.span, kept.origin.span];
  if (first.file !== second.file || first.start >= second.start) return false;
  const between = project.read(first.file)?.text.slice(first.end, second.start) ?? "";
  let [open, closed] = [0, 0];
  for (const [, word] of between.matchAll(CONTROL)) {
    if (word === "define") return false;
    if (word === "end" || word === "else") [open, closed] = open > 0 ? [open - 1, closed] : [0, closed + 1];
    if (word !== "end") open++;
  }
  return open === 0 || closed === 0;
}
