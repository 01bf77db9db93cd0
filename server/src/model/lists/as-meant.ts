// What a faulty list or entry seems meant to be. So one fault, which a user may ignore, does not hide the others.
import { fold, nearest } from "../../base/spelling";
import { isString, type Value } from "../../base/value";
import { isListSite, type Site } from "../site";
import { looksLikeEntry, readEntry, type Entry } from "./entry";
import { formOf } from "./forms";
import type { ListSite } from "./list-site";

/** Whether a toleration may be one for this key, once its faults are repaired and its unknown parts are known. */
export function mayBeForKey(entry: Entry, key: string): boolean {
  const keys = keysIn(entry);
  const isNear = (text: string): boolean =>
    !/\w/.test(text) || fold(text).includes(fold(key)) || nearest(text, [key]) !== undefined;
  return keys.length === 0 || keys.some((each) => each.kind !== "scalar" || each.type === "null" || isNear(each.text));
}

/** All that is written for the key: twice, under a misspelt name, or in place of the whole entry. */
function keysIn({ written, key, extras }: Entry): Value[] {
  if (written.kind !== "map") return isString(written) ? [written] : [];
  const lost = (written.repeats ?? []).filter(({ kept }) => kept.name === key.field?.name).map(({ lost }) => lost);
  const misspelt = extras.filter(({ meant }) => meant === "key").map(({ field }) => field);
  return [...(key.field ? [key.field] : []), ...lost, ...misspelt].map(({ value }) => value);
}

/** The entries of a list that is misplaced or misnamed, or is one entry with no dash. */
export function listAsMeant(site: Site): ListSite[] {
  const isMisplaced = site.kind === "misplaced" || site.kind === "misnamed";
  if (!isMisplaced && !isListSite(site)) return [];
  const [holder, dialect] = isListSite(site) ? [site.holder, site.dialect] : [site.field, site.expected?.dialect];
  const { value } = holder;
  if (dialect?.form !== "list" || (isListSite(site) && (site.entries.length > 0 || formOf(value, dialect)))) return [];
  // A list that is out of place may have swallowed the next field of its parent, which is the same fault.
  const isEntry = (item: Value): boolean =>
    looksLikeEntry(item, dialect) && readEntry(item, dialect).extras.every(({ meant }) => meant !== undefined);
  const items = (value.kind === "list" ? value.items : [value]).filter(isEntry);
  // It may yet be merged with another list, so nothing is missing from it or needless in it.
  const list: Value = { kind: "list", items, partial: true, origin: { span: value.origin.span } };
  const entries = items.map((item) => readEntry(item, dialect));
  return [
    {
      kind: dialect.holds,
      dialect,
      resourceKind: site.resourceKind,
      holder: { ...holder, value: list },
      repeats: [],
      entries,
    },
  ];
}
