// Compares the taints of a group that scales from zero with the tags from which the autoscaler learns them.
import { uniqueBy } from "../../base/collections";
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

type Wanted = NonNullable<AutoscalerTag["wanted"]> & { readonly origin: Origin };

/** What fills in a name or a value after the file is read. */
const PLACEHOLDER = /[${<]/;

export function tagFaultsOf(
  pool: PoolSettings,
  scalings: readonly Scaling[] | undefined,
  readTaints: () => NodeTaints | undefined,
): AutoscalerTag[] {
  const scaling = scalings?.find(({ when }) => meets(pool, when) === true);
  const tags = scaling && tagsOf(pool, scaling);
  const nodes = scaling && tags && isAutoscaled(pool, scaling, tags) ? readTaints() : undefined;
  if (!scaling || !tags || !nodes) return [];
  const { scheme, when } = scaling;
  const emptyAt = when.flatMap(({ path }) => settingOf(pool, path) ?? []).find((size) => scalarText(size) === "0");
  const fault = (at: Origin, repair: Patch | undefined, wanted?: Wanted, tag?: Tag): AutoscalerTag => ({
    kind: "autoscaler-tag",
    at,
    wanted: wanted && { taint: wanted.taint, at: wanted.at, name: wanted.name, value: wanted.value },
    written: tag && { name: tag.name, value: scalarText(tag.value) ?? "" },
    emptyAt: emptyAt?.origin.span,
    repair: !tag || (isWrittenIn(pool.map, tag.nameAt) && isOwn(pool, tag.value)) ? repair : undefined,
  });

  const all = nodes.taints.filter(isWhole).map((taint) => wantedFor(taint, scheme));
  // A key has one tag, whatever its effects. A taint that an agent takes off must have none.
  const told = new Set(all.filter(({ name, value }) => textOfTag(tags.get(name)) === value).map(({ name }) => name));
  const unsure = new Set(nodes.taints.flatMap((taint) => (isWhole(taint) ? [] : tagName(taint.key ?? "", scheme))));
  const open = all.filter(({ name, taint }) => !told.has(name) && !unsure.has(name) && !isStartupKey(taint.key));
  const named = new Set([...all.map(({ name }) => name), ...unsure]);
  const strays = new Set([...tags.values()].filter((tag) => !named.has(tag.name) && isAboutTaint(tag, scheme)));
  if ([...strays].some(({ name }) => PLACEHOLDER.test(name))) return [];

  const faults = uniqueBy(
    open.toSorted((a, b) => +blocks(b.value) - +blocks(a.value)),
    ({ name }) => name,
  ).flatMap((wanted) => {
    const tag = tags.get(wanted.name) ?? misnamed(wanted, [...strays], open.length === 1 && nodes.areAll);
    if (!tag) return blocks(wanted.value) ? fault(wanted.origin, addTag(pool, scaling, wanted), wanted) : [];
    strays.delete(tag);
    const text = textOfTag(tag);
    if (text === undefined || !hasValidKey(tag, scheme) || (!blocks(text) && !blocks(wanted.value))) return [];
    if (tag.name !== wanted.name)
      return fault(tag.nameAt, tag.rename(wanted.name, text === wanted.value ? undefined : wanted.value), wanted, tag);
    return fault(tag.value.origin, unlessShared(write(tag.value, { op: "set", to: wanted.value })), wanted, tag);
  });
  const claimsTaint = (tag: Tag): boolean =>
    tag.name.startsWith(scheme.prefix) &&
    hasValidKey(tag, scheme) &&
    blocks(textOfTag(tag) ?? "") &&
    !isStartupKey(keyOf(tag, scheme));
  const unfounded = nodes.areAll && emptyAt && faults.length === 0 ? [...strays].filter(claimsTaint) : [];
  return [...faults, ...unfounded.map((tag) => fault(tag.nameAt, undefined, undefined, tag))];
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
  const optsOut = ({ name, value }: Tag): boolean =>
    /^[^/]*\/?[^/]*[/-]disabled$/.test(name) ||
    (/[/-]enabled$/.test(name) && !/node-template/.test(name) && !/^(true|yes|1|)$/i.test(scalarText(value) ?? "?"));
  return !own.some(optsOut) && (own.length > 0 || (markedBy !== undefined && meets(pool, [markedBy]) === true));
}

function wantedFor(taint: Taint & WholeTaint, scheme: TagScheme): Wanted {
  const { key, value, effect, at, entry } = taint;
  const origin = entry?.written.origin ?? { span: at };
  return { taint: { key, value, effect }, at, origin, name: tagName(key, scheme), value: `${value}:${effect}` };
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
