// The entries of one of a pool's lists, as its provider or module takes them.
import { groupBy } from "../../../base/collections";
import { isNull, itemsAt, write, type Field } from "../../../base/value";
import type { PoolList } from "../../../catalog/terraform/pool";
import { otherUsersOf } from "../../../lang/hcl/evaluate/values";
import type { Entry } from "../../../model/lists/entry";
import { Substring } from "../../../model/lists/excerpt";
import type { ListSite } from "../../../model/lists/list-site";
import { siteOfItems } from "../../../model/lists/locate";
import { readTaint, withEdits } from "../../../model/lists/taint-string";
import { setApart } from "../blocks/typed-resource";
import { withEffectsAtUse } from "../contested-effects";
import { withLostFields } from "../documents/documents";

/** For a list that is a value, and not blocks. */
export function asArgument(site: ListSite): ListSite {
  const judged = withLostFields(withEffectsAtUse(site, site.holder.value));
  // A field that nobody could take for a taint's may be there for another reader of the same value.
  const entries = judged.entries.map((entry) => ({
    ...entry,
    extras: entry.extras.filter(({ field, meant }) => meant !== undefined || otherUsersOf(field.origin).length === 0),
  }));
  return { ...judged, entries };
}

/** The first site has the entries that are sure to reach the nodes as taints of their own. */
export function asTaken(site: ListSite, list: PoolList): [ListSite, ...ListSite[]] {
  const entries = site.entries.map((entry) => completed(entry, list));
  const collapsed = list.isSet ? twinsIn(entries) : new Set();
  return setApart({ ...site, entries }, (entry) => collapsed.has(entry));
}

function completed(entry: Entry, { defaultEffect, takesNullValue }: PoolList): Entry {
  const { value, effect } = entry;
  const lacksEffect = effect.text === "" && (!effect.field || isNull(effect.field.value));
  return {
    ...entry,
    value: takesNullValue && isNull(value.field?.value) ? { ...value, text: undefined } : value,
    effect: defaultEffect && lacksEffect ? { ...effect, text: defaultEffect } : effect,
  };
}

/** The entries that may equal an earlier one. */
function twinsIn(entries: readonly Entry[]): Set<Entry> {
  const twins = new Set<Entry>();
  for (const group of groupBy(entries, ({ key, effect }) => JSON.stringify([key.text, effect.text])).values()) {
    const values = new Set<string | undefined>();
    for (const entry of group) {
      const { text } = entry.value;
      const isTwin = values.has(text) || values.has(undefined) || (text === undefined && values.size > 0);
      if (isTwin && entry.key.text !== undefined) twins.add(entry);
      else values.add(text);
    }
  }
  return twins;
}

/** The taints among a list of tags. */
export function taggedSite(holder: Field, { dialect }: PoolList, lead: RegExp, resourceKind: string): ListSite {
  const items = itemsAt(holder.value).flatMap((tag) => {
    const text = Substring.of(tag);
    const [found] = lead.exec(text?.text ?? "") ?? [];
    const origin = withEdits(tag.origin, (edit) => (edit.op === "remove" ? write(tag, edit) : undefined));
    return text && found ? readTaint(text.slice(found.length), origin, dialect) : [];
  });
  const value = { kind: "list", items: [], origin: holder.value.origin } as const;
  return siteOfItems({ ...holder, value }, items, dialect, resourceKind);
}
