// Whether an object is, after an edit, what it was before but for the repair.
import { groupBy } from "../../base/collections";
import { once } from "../../base/memoize";
import type { BuiltObject, Delivery, Reliance } from "../../builds/build";
import type { CatalogSettings } from "../../catalog/settings";
import { isAtLeast, judge, type Finding } from "../finding";
import { wordsIn, type EditedText } from "./edited-text";
import { flatten, textOfLeaf, type FlatEntry, type FlatObject, type ObjectContent } from "./flatten";

/** Ends in an index, as we write it or as a JSON patch or a `set` does. */
const ENTRY_PATH = /(\]|\/\d+|\/-)$/;

/** An object of a build, before or after an edit. */
export interface ObjectState extends Delivery {
  readonly id: string;
  /**
   * Read at the first call, from the files as they are then. A manifest's document holds its own text, so it is read
   * anew each time: keeping thousands of them would take too much memory.
   */
  readonly content: () => ObjectContent;
}

const NO_CONTENT: ObjectContent = { value: undefined, sites: [], opaque: "" };

export function stateOf({ value, lists, delivery }: BuiltObject, id: string): ObjectState {
  const delivered = delivery();
  const { hasListsInStrings, opaque } = delivered;
  const read = (): ObjectContent => ({
    value: value(),
    sites: lists().sites,
    hasListsInStrings,
    opaque: opaque?.() ?? "",
  });
  return { ...delivered, id, content: delivered.document ? read : once(read) };
}

/** Either state is undefined if the build has no such object at that time. */
export function isOnlyRepaired(
  before: ObjectState | undefined,
  after: ObjectState | undefined,
  edit: EditedText,
  settings: CatalogSettings,
): boolean {
  if (after?.failures?.some((failure) => !before?.failures?.includes(failure))) return false;
  if (before?.text !== undefined && before.text === after?.text) return true;
  const [old, now] = [before?.content() ?? NO_CONTENT, after?.content() ?? NO_CONTENT];
  const faultsIn = ({ sites }: ObjectContent): Finding[] =>
    judge(sites, settings, () => undefined).filter(({ severity }) => isAtLeast(severity, "warning"));

  const faults = faultsIn(now);
  // What suits one reader may be wrong for another.
  if (faults.some(({ at }) => edit.wrote(at))) return false;
  // Text that did not parse gave nothing that could be lost.
  if (before && !old.value && now.value) return true;
  if (after && old.value && !now.value) return false;
  // A repair may bring the next fault to light, but only where there was one.
  if (faults.length > 0 && faultsIn(old).length === 0) return false;
  if (old.opaque !== now.opaque) return false;

  const receiver = before?.receiver ?? after?.receiver ?? "unknown";
  const [was, is] = [flatten(old, receiver), flatten(now, receiver)];
  const [gone, come] = [missingFrom(is.entries, was.entries), missingFrom(was.entries, is.entries)];
  if (receiver === "unknown" && (gone.length + come.length > 0 || was.entries.length !== is.entries.length))
    return false;
  if ((receiver === "unknown" || receiver === "patched object") && !hasSameForms(was, is)) return false;
  if (breaksReliance(before?.reliance ?? {}, was, is)) return false;
  if (missingFrom(was.others, is.others).length > 0 || countKeyless(is) > countKeyless(was)) return false;

  // A value from outside the lists may only have moved into one, as a field that had slid out of its entry does.
  const isNew = new Set(come);
  const holdersOf = indexByWord(is.entries);
  const hasMoved = (other: FlatEntry): boolean => holdersOf(wordsOf(other)).some((holder) => isNew.has(holder));
  const isKept = (entry: FlatEntry): boolean => {
    const survives = (words: readonly string[]): boolean =>
      holdersOf(words).some((holder) => isNew.has(holder) || holder.path === entry.path);
    const [all, kept] = [wordsOf(entry), entry.leaves.flatMap(({ value }) => edit.wordsKeptOf(value))];
    // An entry that is rewritten whole needs a successor, and one that is deleted needs a twin.
    if (kept.length === 0) return all.length === 0 || come.length > 0 || survives(all);
    // One string may spell out several entries.
    return entry.leaves.length === 1 ? kept.every((word) => survives([word])) : survives(kept);
  };
  return missingFrom(is.others, was.others).every(hasMoved) && gone.every(isKept);
}

function breaksReliance({ onIndexes = false, onMaps = false }: Reliance, was: FlatObject, is: FlatObject): boolean {
  const now = groupBy(is.entries, ({ path }) => path);
  return [...groupBy(was.entries, ({ path }) => path)].some(([path, { length }]) => {
    const left = now.get(path)?.length ?? 0;
    return path.endsWith("[]") ? onIndexes && left < length : onMaps && left === 0 && now.has(`${path}[]`);
  });
}

/** Finds the entries that have all of some words. No words find none. */
function indexByWord(entries: readonly FlatEntry[]): (words: readonly string[]) => FlatEntry[] {
  const uses = entries.flatMap((entry) => {
    // A string that becomes a list had the names of the fields among its words.
    const all = new Set([...wordsOf(entry), ...entry.leaves.flatMap(({ name }) => wordsIn(name))]);
    return [...all].map((word) => ({ word, all, entry }));
  });
  const byWord = groupBy(uses, ({ word }) => word);
  return (words) => {
    const [rarest = []] = words.map((word) => byWord.get(word) ?? []).sort((a, b) => a.length - b.length);
    return rarest.filter(({ all }) => words.every((word) => all.has(word))).map(({ entry }) => entry);
  };
}

/** Those of `entries` that `pool` lacks. */
function missingFrom(pool: readonly FlatEntry[], entries: readonly FlatEntry[]): FlatEntry[] {
  const ids = new Set(pool.map(({ id }) => id));
  return entries.filter(({ id }) => !ids.has(id));
}

function hasSameForms({ forms }: FlatObject, other: FlatObject): boolean {
  return forms.size === other.forms.size && [...forms].every((form) => other.forms.has(form));
}

/** The entries that tolerate every key. A map that stands in place of a list tolerates nothing yet. */
function countKeyless({ entries }: FlatObject): number {
  return entries.filter(
    ({ path, leaves }) =>
      ENTRY_PATH.test(path) &&
      leaves.some(({ name, value }) => name === "operator" && textOfLeaf(value) === "Exists") &&
      !leaves.some(({ name, value }) => name === "key" && (textOfLeaf(value) !== "" || value.kind === "unknown")),
  ).length;
}

function wordsOf({ leaves }: FlatEntry): string[] {
  return leaves.flatMap(({ value }) => wordsIn(textOfLeaf(value)));
}
