// Compares the taints of a group that scales from zero with the tags from which the autoscaler learns them.
import { groupBy } from "../../base/collections";
import { combine, type Patch } from "../../base/edit";
import { nearest } from "../../base/spelling";
import { isNull, isPartial, valueAt, write, type Origin, type Value } from "../../base/value";
import { EFFECTS } from "../../catalog/dialects";
import { ROOT, type Scaling, type TagScheme, type WholeTaint } from "../../catalog/row";
import { isStartupKey } from "../../catalog/taint-keys";
import type { AutoscalerTag } from "../facts/ineffective";
import { keyFault, valueFault } from "../lists/key-syntax";
import { scalarText } from "../requirement";
import { isWhole } from "./lost-taints";
import type { Taint } from "./pool";
import { addSetting, isOwn, isWrittenIn, unlessShared } from "./pool-edits";
import { meets, settingOf, type PoolSettings } from "./settings";

interface Tag {
  readonly name: string;
  readonly nameAt: Origin;
  readonly value: Value;
  /** It gets a new value too, if one is given. */
  readonly rename: (name: string, value?: string) => Patch | undefined;
}

export interface NodeTaints {
  readonly taints: readonly Taint[];
  /** Whether the nodes surely have no others. */
  readonly areAll: boolean;
}

type Wanted = NonNullable<AutoscalerTag["wanted"]>;

/** What fills in a name or a value after the file is read. */
const PLACEHOLDER = /[${<]/;

/** `readTaints` gives nothing if the machines of the group may differ. */
export function tagFaultsOf(
  pool: PoolSettings,
  scalings: readonly Scaling[] | undefined,
  readTaints: () => NodeTaints | undefined,
): AutoscalerTag[] {
  const scaling = scalings?.find(({ when }) => meets(pool, when) === true);
  const tags = scaling && tagsOf(pool, scaling);
  const nodes = scaling && tags && isAutoscaled(pool, scaling, tags) ? readTaints() : undefined;
  if (!scaling || !tags || !nodes) return [];
  const sizes = scaling.when.flatMap(({ path }) => settingOf(pool, path) ?? []);
  const emptyAt = sizes.find((size) => scalarText(size) === "0")?.origin.span;
  return mismatches(nodes, tags, scaling.scheme).flatMap(({ wanted, tag }): AutoscalerTag[] => {
    const fault = { kind: "autoscaler-tag", wanted, written: tag?.name, emptyAt } as const;
    if (!tag) return wanted ? [{ ...fault, at: wanted.at, repair: addTag(pool, scaling, wanted) }] : [];
    if (!wanted) return emptyAt ? [{ ...fault, at: tag.nameAt, repair: undefined }] : [];
    const isEditable = isWrittenIn(pool.map, tag.nameAt) && isOwn(pool, tag.value);
    const at = tag.name === wanted.name ? tag.value.origin : tag.nameAt;
    return [{ ...fault, at, repair: isEditable ? corrected(tag, wanted) : undefined }];
  });
}

/** A taint with no tag, a tag with no taint, or the two where they are meant for each other and differ. */
interface Mismatch {
  readonly wanted?: Wanted;
  readonly tag?: Tag;
}

function mismatches({ taints, areAll }: NodeTaints, tags: ReadonlyMap<string, Tag>, scheme: TagScheme): Mismatch[] {
  const byName = groupBy(taints, ({ key = "" }) => tagName(key, scheme));
  const strays = new Set([...tags.values()].filter((tag) => !byName.has(tag.name) && isAboutTaint(tag, scheme)));
  if ([...strays].some(({ name }) => PLACEHOLDER.test(name))) return [];
  // A key has one tag, whatever its effects. A taint that an agent takes off must have none.
  const untold = [...byName].flatMap(([name, sameKey]) => {
    const choices = sameKey.every(isWhole) ? sameKey.map((taint) => wantedFor(taint, scheme)) : [];
    const isTold = choices.some(({ value, taint }) => value === textOfTag(tags.get(name)) || isStartupKey(taint.key));
    return isTold ? [] : (choices.find(({ value }) => blocks(value)) ?? choices.slice(0, 1));
  });
  const found = untold.flatMap((wanted): Mismatch[] => {
    const tag = tags.get(wanted.name) ?? misnamed(wanted, [...strays], areAll && untold.length === 1);
    if (!tag) return blocks(wanted.value) ? [{ wanted }] : [];
    strays.delete(tag);
    const text = hasValidKey(tag, scheme) ? textOfTag(tag) : undefined;
    return text !== undefined && (blocks(text) || blocks(wanted.value)) ? [{ wanted, tag }] : [];
  });
  if (found.length > 0 || !areAll) return found;
  return [...strays].filter((tag) => claimsTaint(tag, scheme)).map((tag) => ({ tag }));
}

function claimsTaint(tag: Tag, scheme: TagScheme): boolean {
  const isSound = tag.name.startsWith(scheme.prefix) && hasValidKey(tag, scheme);
  return isSound && blocks(textOfTag(tag) ?? "") && !isStartupKey(keyOf(tag, scheme));
}

function corrected(tag: Tag, { name, value }: Wanted): Patch | undefined {
  if (tag.name === name) return unlessShared(write(tag.value, { op: "set", to: value }));
  return tag.rename(name, textOfTag(tag) === value ? undefined : value);
}

/** By their names. Undefined if there may be another tag for a taint. */
function tagsOf(pool: PoolSettings, scaling: Scaling): Map<string, Tag> | undefined {
  const tags = new Map<string, Tag>();
  for (const holder of scaling.tags.flatMap((path) => settingOf(pool, path) ?? [])) {
    if (holder.kind === "unknown" || holder.kind === "scalar" || isPartial(holder)) return undefined;
    for (const field of holder.kind === "map" ? holder.fields : []) {
      const rename = (name: string, value?: string): Patch | undefined => write(field, { op: "rename", name, value });
      tags.set(field.name, { name: field.name, nameAt: field.origin, value: field.value, rename });
    }
    for (const item of holder.kind === "list" ? holder.items : []) {
      const [key, value] = [valueAt(item, "key"), valueAt(item, "value")];
      const name = scalarText(key);
      if (!key || !value || (name === undefined && (scalarText(value)?.includes(":") ?? true))) return undefined;
      const rename = (to: string, text?: string): Patch | undefined =>
        combine([
          write(key, { op: "set", to }),
          ...(text === undefined ? [] : [write(value, { op: "set", to: text })]),
        ]);
      if (name !== undefined) tags.set(name, { name, nameAt: key.origin, value, rename });
    }
  }
  return tags;
}

function isAutoscaled(pool: PoolSettings, { scheme, markedBy }: Scaling, tags: ReadonlyMap<string, Tag>): boolean {
  const own = [...tags.values()].filter(({ name, value }) => scheme.marker.test(name) && !isNull(value));
  return !own.some(optsOut) && (own.length > 0 || (markedBy !== undefined && meets(pool, [markedBy]) === true));
}

/** As `enabled = false` and `disabled` do, which keep a group from being found. */
function optsOut({ name, value }: Tag): boolean {
  const [, word] = /autoscaler[/-](enabled|disabled)$/.exec(name) ?? [];
  return word === "disabled" || (word === "enabled" && /^(false|no|0)$/i.test(scalarText(value) ?? "false"));
}

function wantedFor(taint: Taint & WholeTaint, scheme: TagScheme): Wanted {
  const { key, value, effect, at, entry } = taint;
  const origin = entry?.written.origin ?? { span: at };
  return { taint: { key, value, effect }, at: origin, name: tagName(key, scheme), value: `${value}:${effect}` };
}

function tagName(key: string, { prefix, escapes = {} }: TagScheme): string {
  return prefix + key.replace(/./g, (character) => escapes[character] ?? character);
}

function keyOf({ name }: Tag, { prefix, escapes = {} }: TagScheme): string {
  return Object.entries(escapes).reduce(
    (key, [plain, escaped]) => key.replaceAll(escaped, plain),
    name.slice(prefix.length),
  );
}

/** Undefined unless it is a valid `value:Effect`. Another rule reports one that is not. */
function textOfTag(tag: Tag | undefined): string | undefined {
  const text = scalarText(tag?.value);
  const [value = "", effect = "", ...more] = text?.split(":") ?? [];
  return EFFECTS.includes(effect) && more.length === 0 && !valueFault(value) ? text : undefined;
}

function hasValidKey(tag: Tag, scheme: TagScheme): boolean {
  return !tag.name.startsWith(scheme.prefix) || !keyFault(keyOf(tag, scheme));
}

/** The autoscaler pays no heed to a taint that is only a preference. */
function blocks(text: string): boolean {
  return /:No(Schedule|Execute)$/.test(text);
}

/** Also one whose name is misspelt before the key. */
function isAboutTaint(tag: Tag, { prefix, marker }: TagScheme): boolean {
  return tag.name.startsWith(prefix) || (marker.test(tag.name) && textOfTag(tag) !== undefined);
}

/** The tag that is meant for a taint, among those that name none. */
function misnamed(wanted: Wanted, strays: readonly Tag[], isOnlyTaint: boolean): Tag | undefined {
  const lastWord = (name: string): string => name.split(/[/_]/).at(-1) ?? "";
  const isAlike = ({ name }: Tag): boolean => nearest(lastWord(name), [lastWord(wanted.name)]) !== undefined;
  const isOnly = isOnlyTaint && strays.length === 1;
  return strays.find(isAlike) ?? (isOnly ? strays.find((tag) => textOfTag(tag) === wanted.value) : undefined);
}

/** Beside the tags that the pool has, if it can be. */
function addTag(pool: PoolSettings, { tags, listedWith }: Scaling, { name, value }: Wanted): Patch | undefined {
  const data = listedWith ? [{ key: name, value, ...listedWith }] : { [name]: value };
  const own = tags.filter(([first]) => first !== ROOT);
  const isSet = (path: readonly string[]): boolean => settingOf(pool, path) !== undefined;
  return [...own.filter(isSet).reverse(), ...own.filter((path) => !isSet(path))]
    .map((path) => addSetting(pool.map, path, data))
    .find(Boolean);
}
