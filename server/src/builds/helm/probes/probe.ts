// Renders a template with a sample in place of one input, and sees what becomes of it.
import { uniqueBy } from "../../../base/collections";
import { isDataList, type Data } from "../../../base/edit";
import { attempt, NotChecked } from "../../../base/limits";
import { isNull } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import { findKind, KINDS } from "../../../catalog/kubernetes";
import { usesOf } from "../../../lang/helm/evaluate/datum";
import type { ArgumentError } from "../../../lang/helm/evaluate/functions/signatures";
import { actionsOf, type Piece, type Text } from "../../../lang/helm/evaluate/text";
import { RenderedDocument } from "../../../lang/helm/output/document";
import { documentsIn, HOLE, isBelow, type Line } from "../../../lang/helm/output/lines";
import { joinLines, listLines, outlineOf } from "../../../lang/helm/output/outline";
import type { Action } from "../../../lang/helm/syntax/ast";
import type { InputPath } from "../../../lang/helm/values/input-path";
import { withGuess, type Guess } from "../../../lang/helm/values/values";
import type { Damage } from "../../../model/facts/templates";
import { hasRepeatedField, ROLES, type Entry } from "../../../model/lists/entry";
import { formOf } from "../../../model/lists/forms";
import type { ListSite } from "../../../model/lists/list-site";
import { visitFields } from "../../../model/lists/locate";
import { identityOf, sitesOfObject } from "../../../model/objects/lists";
import { isListSite, type Site } from "../../../model/site";
import { speaksOfList } from "../render/engine";
import { leadsToValues, type RenderedManifest, type Setting } from "../render/lists";
import type { Result } from "../render/renderer";

export const SAMPLE_KEYS = ["sample-one", "sample-two"] as const;

export interface Probe {
  /** The lists that hold the sample, well-formed. */
  readonly arrivals: readonly ListSite[];
  readonly breakages: readonly BrokenOutput[];
  /** The documents in which the sample is below a key that is misplaced. They have no other sites. */
  readonly strays: readonly RenderedManifest[];
}

export interface BrokenOutput {
  readonly damage: Damage;
  /** What functions were given against their purpose. The first is where Helm stops, if it does. */
  readonly argumentErrors: readonly ArgumentError[];
  readonly spots: readonly Spot[];
  /** The text does not parse, but that may be the fault of something that we cannot compute. */
  readonly isInDoubt?: boolean;
}

/** The first line that one chain of actions prints of the sample. */
export interface Spot {
  readonly actions: readonly Action[];
  readonly line: Line;
  /** The key of the list that it is in, or just after. */
  readonly key?: Line;
  readonly lines: readonly Line[];
}

/** Anywhere in a line, since a trim may have glued it to the one above. */
const LIST_KEY = /(tolerations|taints)["']?:/i;
const NOTHING: Probe = { arrivals: [], breakages: [], strays: [] };

export function runProbe({ renderer, guesses }: Setting, input: InputPath, data: Data): Probe {
  const setting = { renderer, guesses: withGuess(guesses, { input, be: "sample", data }) };
  const run = (thorough: boolean): Probe => {
    const under = (some: readonly Guess[]): Attempt =>
      renderer.keep(thorough ? "whole trial" : "quick trial", some, () =>
        perform({ renderer, guesses: some }, thorough),
      );
    // A condition that was assumed for an unknown input can often be computed for the sample.
    const { result: plain, unknowns } = under(setting.guesses.filter((guess) => "input" in guess));
    const isAssumed = setting.guesses.some((guess) => "condition" in guess && unknowns?.has(guess.condition) !== false);
    const result = isAssumed ? under(setting.guesses).result : plain;
    const strays = result.strays.map((manifest) => ({ ...manifest, ...setting }));
    return strays.length > 0 ? { ...result, strays } : result;
  };
  // The actions that a quick rendering leaves out can hide a list, or seem to spoil one.
  const quick = run(false);
  const isSettled = quick.arrivals.length > 0 || data === null || (isDataList(data) && data.length === 0);
  return isSettled && quick.breakages.length === 0 ? quick : run(true);
}

interface Attempt {
  readonly result: Probe;
  /** The conditions that could not be computed; absent if the rendering was refused. */
  readonly unknowns?: ReadonlySet<string>;
}

function perform(setting: Setting, thorough: boolean): Result<Attempt> {
  const rendering = attempt(() => setting.renderer.render(setting.guesses, thorough));
  if (rendering instanceof NotChecked) return { value: { result: NOTHING }, isPlaced: false };
  const documents = documentsIn(rendering.text);
  const all = read(documents, rendering.argumentErrors, setting);
  const result = rendering.isInDoubt ? { ...NOTHING, arrivals: all.arrivals } : all;
  // The repair of a fault may look at any line.
  const isPlaced = result.breakages.length + result.strays.length > 0 || leadsToValues(rendering, documents);
  return { value: { result, unknowns: rendering.unknowns }, isPlaced };
}

function read(rendered: readonly Line[][], argumentErrors: readonly ArgumentError[], setting: Setting): Probe {
  const documents = rendered.map((lines) => ({ lines, spots: spotsIn(lines) }));
  const own = argumentErrors.filter(({ datum }) => datum.sampled);
  const fatals = own.filter(({ isFatal }) => isFatal);
  const [fatal] = fatals;
  if (fatal) {
    const damage = { is: "misuse", by: fatal.by, wanted: fatal.wanted } as const;
    return {
      ...NOTHING,
      breakages: [{ damage, argumentErrors: fatals, spots: documents.flatMap(({ spots }) => spots) }],
    };
  }

  const [arrivals, breakages, strays]: [ListSite[], BrokenOutput[], RenderedManifest[]] = [[], [], []];
  for (const { lines, spots } of documents) {
    if (spots.length === 0) continue;
    const { document, isInDoubt } = parse(lines);
    const spoil = (is: "syntax" | "form" | "astray" | "enclosed"): void => {
      if (!spots.some(followsHole)) breakages.push({ damage: { is }, argumentErrors: own, spots, isInDoubt });
    };
    const sites = document ? sitesOfObject(document.value, setting.renderer.project.settings) : [];
    const misplaced = sites.filter(
      (site) => site.kind === "misplaced" && document?.isSampled(site.field.value) && !document.isSampled(site.field),
    );
    if (misplaced.length > 0 && !spots.some(followsHole)) strays.push({ ...setting, lines, sites: misplaced });
    const lists = sites.filter(isListSite).filter(({ holder }) => document?.isSampled(holder.value));
    if (!document) spoil("syntax");
    else if (lists.some((site) => isMalformed(site, document))) spoil(spots.some(isEnclosed) ? "enclosed" : "form");
    else if (spots.some(isLeftOfKey) || hasLooseEntry(document, sites)) spoil("astray");
    else arrivals.push(...lists.filter(({ entries }) => entries.some(isSample)));
  }
  return { arrivals, breakages, strays };
}

/** Unknown text may be what keeps a document from parsing. The list is then tried without the lines that hold any. */
function parse(lines: readonly Line[]): { document?: RenderedDocument; isInDoubt?: boolean } {
  const whole = documentAround(lines);
  if (whole || isListsFault(lines)) return { document: whole };
  const sure = withoutUnknownLines(lines);
  const document = sure.length < lines.length ? documentAround(sure) : undefined;
  return { document, isInDoubt: !document && !isListsFault(sure) };
}

function documentAround(lines: readonly Line[]): RenderedDocument | undefined {
  const known = knownLines(lines);
  return documentOf(outlineOf(known, around(known))) ?? documentOf(joinLines(known));
}

/** What lies below such a line goes with it. The lists stay, with the lines that lead to them. */
function withoutUnknownLines(lines: readonly Line[]): Line[] {
  const needed = new Set<Line>();
  for (const start of coreOf(lines))
    for (let line = start; line && !needed.has(line); line = line.parent) needed.add(line);
  const dropped = new Set<Line | undefined>();
  for (const line of lines)
    if (!needed.has(line) && (line.content.includes(HOLE) || dropped.has(line.parent))) dropped.add(line);
  return lines.filter((line) => !dropped.has(line));
}

function documentOf(text: Text): RenderedDocument | undefined {
  const document = attempt(() => new RenderedDocument(text, { isGuessed: true }));
  return document instanceof NotChecked ? undefined : document;
}

function isFromSample({ of }: Piece): boolean {
  return of !== undefined && usesOf(of).some(({ sampled }) => sampled);
}

function spotsIn(lines: readonly Line[]): Spot[] {
  const openers = listLines(lines, speaksOfList);
  const all: Spot[] = [];
  lines.forEach((line, index) => {
    const piece = line.pieces.find(isFromSample);
    if (!piece) return;
    const key = [line, lines[index - 1]]
      .map((each) => each && openers.get(each))
      .find((each) => LIST_KEY.test(each?.content ?? ""));
    all.push({ actions: actionsOf(piece), line, key, lines });
  });
  return uniqueBy(all, ({ actions }) => actions.map(({ start }) => start).join());
}

/** A hole may be empty, so none that stands alone can spoil the sample. */
function knownLines(lines: readonly Line[]): Line[] {
  return lines.filter(({ content }) => content !== HOLE);
}

/** The lines of the lists and of the sample. */
function coreOf(lines: readonly Line[]): Set<Line | undefined> {
  return new Set([
    ...listLines(lines, speaksOfList).keys(),
    ...lines.filter(({ pieces }) => pieces.some(isFromSample)),
  ]);
}

/** With the lines on either side, with which these may clash. */
function around(lines: readonly Line[]): Line[] {
  const core = coreOf(lines);
  return lines.filter((line, index) => core.has(line) || core.has(lines[index - 1]) || core.has(lines[index + 1]));
}

/** Text that does not parse is the list's fault if all of it is known, or if the list is and the rest parses. */
function isListsFault(lines: readonly Line[]): boolean {
  const core = coreOf(lines);
  const holes = lines.filter(({ content }) => content.includes(HOLE));
  if (holes.length === 0) return true;
  const rest = knownLines(lines).filter((line) => !core.has(line));
  return !holes.some((line) => core.has(line)) && documentOf(joinLines(rest)) !== undefined;
}

/** What is unknown before the sample may end in a line break, or open the very key that it needs. */
function followsHole({ line, key = line, lines }: Spot): boolean {
  const previous = lines[lines.indexOf(key) - 1];
  const before = line.pieces.slice(0, line.pieces.findIndex(isFromSample));
  return (
    (previous?.content.includes(HOLE) === true && previous.indent < key.indent) ||
    (key !== line && key.content.includes(HOLE) && !key.content.endsWith(HOLE)) ||
    before.some(({ text }) => text === HOLE)
  );
}

/** The sample's own name is printed below the list's key, so the action was given a map that holds it. */
function isEnclosed({ line, key }: Spot): boolean {
  const first = line.pieces.find(isFromSample);
  return key !== undefined && key !== line && first?.dumped === "key" && first.of?.kind === "list";
}

function isLeftOfKey({ line, key, lines }: Spot): boolean {
  const isNext = key !== undefined && lines[lines.indexOf(line) - 1] === key && key.content.endsWith(":");
  return isNext && line.content.startsWith("- ") && !isBelow(line, key);
}

/** Whether a workload has an entry of the sample outside any list. */
function hasLooseEntry(document: RenderedDocument, sites: readonly Site[]): boolean {
  const { group, kind = "" } = identityOf(document.value);
  if (group === undefined || !findKind(KINDS, group, kind)?.pods) return false;
  const claimed = new Set(sites.map((site) => ("holder" in site ? site.holder : "field" in site ? site.field : null)));
  let isFound = false;
  visitFields(document.value, (field) => {
    if (claimed.has(field)) return false;
    const isList = listKindOf(field.name) && field.value.kind === "list" && document.isSampled(field.value);
    isFound ||= isList === true || (field.name === "key" && document.isSampled(field));
    return true;
  });
  return isFound;
}

function isMalformed({ holder, entries, dialect }: ListSite, document: RenderedDocument): boolean {
  const isBad = (entry: Entry): boolean =>
    (entry.written.kind !== "map" && entry.written.kind !== "unknown") ||
    hasRepeatedField(entry) ||
    // What follows the list has become a part of its last entry.
    (entry.key.field !== undefined &&
      document.isSampled(entry.key.field) &&
      entry.extras.some(({ field }) => !document.isSampled(field) || field.value.kind !== "scalar")) ||
    ROLES.some((role) => {
      const { text, field, mistyped } = entry[role];
      // That is how Go prints a map, and what is left of a list that has run into the text before it.
      if (/map\[|\[[{"]|\[\]$|.null$/.test(text ?? "")) return true;
      return mistyped && field?.value.kind !== "scalar";
    });
  if (holder.value.kind !== "list" && !formOf(holder.value, dialect))
    return holder.value.kind !== "unknown" && !isNull(holder.value);
  return entries.some((entry) => document.isSampled(entry.written) && isBad(entry));
}

function isSample(entry: Entry): boolean {
  const texts = ROLES.map((role) => entry[role].text ?? "");
  return texts.some((text) => !text.includes(" ") && SAMPLE_KEYS.some((key) => text.includes(key)));
}
