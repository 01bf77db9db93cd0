// The field names, values and whole tolerations that completion offers.
import { groupBy, uniqueBy } from "../../base/collections";
import type { DataMap } from "../../base/edit";
import { stringAt } from "../../base/value";
import { nodeEffect, type Dialect, type Role } from "../../catalog/dialects";
import { isSetByCluster, WELL_KNOWN_KEYS } from "../../catalog/taint-keys";
import { ROLES, type Entry } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { isLasting, showTaint, type Taint } from "../../model/pools/pool";
import { matches, readToleration, tolerationFor } from "../../model/workloads/toleration";
import type { PoolTaint } from "../entries";
import { EFFECT_MEANINGS, keyMeaning, describeObject } from "../meanings";
import { listing, type Prose } from "../prose";
import { CURSOR_MARKER } from "./probes";

export interface Offer {
  readonly label: string;
  readonly detail?: string;
  readonly about: Prose;
}

const FIELD_MEANINGS: Readonly<Record<Role, string>> = {
  key: "The taint's name.",
  operator: "How the taint's value is compared. Left out, it is Equal.",
  value: "The taint's value.",
  effect: "What the taint does to pods that do not tolerate it.",
  seconds: "How long the pod may stay on a node that gets the NoExecute taint. Left out, it stays for good.",
  timeAdded: "When the taint was put on the node.",
};

const OPERATOR_MEANINGS: Readonly<Record<string, string>> = {
  Equal: "Matches a taint with just this value.",
  Exists: "Matches a taint whatever its value. With no key, it matches every key.",
};

export function fieldOffers({ fields, required, choices = {} }: Dialect, siblings: readonly string[]): Offer[] {
  const own = ROLES.flatMap((role) => {
    const [label, detail] = [fields[role], required.includes(role) ? "required" : undefined];
    return label === undefined ? [] : { label, detail, about: asProse(FIELD_MEANINGS[role]) };
  });
  const further = Object.keys(choices).map((label) => ({ label, detail: "required", about: [] }));
  return [...own, ...further].filter(({ label }) => !siblings.includes(label));
}

/** The values of a dialect's own field, one of its `choices`, if the cursor's marker is in one. */
export function choiceOffers({ written }: Entry, { choices = {} }: Dialect): Offer[] {
  const marked = Object.entries(choices).filter(([name]) => stringAt(written, name) === CURSOR_MARKER);
  return marked.flatMap(([, values]) => values.map((label) => ({ label, about: [] })));
}

export function valueOffers(role: Role, entry: Entry, dialect: Dialect, taints: readonly PoolTaint[]): Offer[] {
  if (role === "operator")
    return dialect.operators.map((label) => ({ label, about: asProse(OPERATOR_MEANINGS[label]) }));
  if (role === "value") return inUse(taints, ({ key, value }) => (key === entry.key.text ? value : undefined));
  if (role === "effect") {
    const meanings = dialect.isOfDevices ? {} : EFFECT_MEANINGS;
    return dialect.effects.map((label) => ({ label, about: asProse(meanings[nodeEffect(label)]) }));
  }
  if (role !== "key") return [];
  const own = inUse(taints, ({ key }) => key).map((key) => ({
    ...key,
    about: key.about.concat(keyMeaning(key.label)),
  }));
  return uniqueBy([...own, ...wellKnownOffers(dialect)], ({ label }) => label);
}

/** One for each taint in scope that the list does not tolerate yet. */
export function tolerationOffers(list: ListSite, taints: readonly PoolTaint[]): (Offer & { entry: DataMap })[] {
  if (list.kind !== "tolerations") return [];
  const written = list.entries.map(readToleration);
  const isTolerated = (taint: Taint): boolean => written.some((toleration) => matches(toleration, taint) === true);
  const wanted = taints.filter(({ taint }) => isLasting(taint) && !isTolerated(taint));
  return [...groupBy(wanted, ({ taint }) => showTaint(taint))].flatMap(([label, group]) => {
    const taint = group[0]?.taint;
    return taint?.key && taint.effect
      ? { label, detail: "toleration", about: poolsOf(group), entry: tolerationFor(taint) }
      : [];
  });
}

function wellKnownOffers({ holds, isOfDevices }: Dialect): Offer[] {
  // The cluster would take its own keys off a node again.
  const keys = WELL_KNOWN_KEYS.filter(({ key }) => !isOfDevices && (holds === "tolerations" || !isSetByCluster(key)));
  return keys.map(({ key }) => ({ label: key, detail: "well-known key", about: keyMeaning(key) }));
}

function inUse(taints: readonly PoolTaint[], textOf: (taint: Taint) => string | undefined): Offer[] {
  return [...groupBy(taints, ({ taint }) => textOf(taint))].flatMap(([label, group]) =>
    label ? { label, detail: "in scope", about: poolsOf(group) } : [],
  );
}

/** With no places, since some were read from the probed text. */
function poolsOf(taints: readonly PoolTaint[]): Prose {
  const names = taints.map(({ pool }) => describeObject(pool));
  return listing(["A taint of:"], uniqueBy(names, JSON.stringify), (name) => name);
}

function asProse(sentence: string | undefined): Prose {
  return sentence === undefined ? [] : [{ line: [sentence] }];
}
