// Words that the messages of several rules share.
import { counted, quote } from "../../base/display";
import type { Related } from "../../base/span";
import type { Value } from "../../base/value";
import type { Dialect, Form, UnknownFieldFate } from "../../catalog/dialects";
import { showPath, type Path } from "../../catalog/row";
import { showTaint, type Pool, type Taint } from "../../model/pools/pool";
import type { ObjectName } from "../../model/workloads/toleration";

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Starts a sentence with a tool. A name such as eksctl or kOps keeps its spelling. */
export function opening(text: string): string {
  return /^(the|an?) /.test(text) ? capital(text) : text;
}

/** "a, b and c" */
export function allOf(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1) ?? ""}` : words.join("");
}

/** One sentence of things to do, of which any will help. */
export function anyWay(ways: readonly string[]): string {
  const last = ways.length - 1;
  return `${capital(ways.map((way, index) => (index > 0 && index === last ? `or ${way}` : way)).join(", "))}.`;
}

/** Where a list belongs. One name alone would not read as a place. */
export function showLocation(path: Path, shown = showPath(path)): string {
  return path.length === 1 ? `the top-level ${shown}` : shown;
}

export function unreadValue(name: string): string {
  return `No template reads ${quote(name)}, so Helm silently ignores it.`;
}

export function entryNoun({ holds }: Dialect): "taint" | "toleration" {
  return holds === "taints" ? "taint" : "toleration";
}

const FORMS: Readonly<Record<Form, string>> = {
  list: "a list",
  single: "one taint, as a map",
  map: "a map of taints, each under a name of its own",
  strings: 'a list of "key=value:Effect" strings',
  joined: 'one string of "key=value:Effect", with commas between taints',
  table: 'a map from each key to "value:Effect"',
};

/** To follow "must be". */
export function wantedForm({ form, otherForm }: Dialect): string {
  return otherForm ? `${FORMS[form]}, or ${FORMS[otherForm]}` : FORMS[form];
}

/** Who does what with an entry that has a bad form or effect: "the kubelet refuses". */
export function refusal({ ignoredBy, validator }: Dialect, refuser = validator): string {
  return ignoredBy === undefined ? `${refuser} refuses` : `${ignoredBy} ignores`;
}

const FATES: Readonly<Record<UnknownFieldFate["is"], string>> = {
  dropped: "silently drops it",
  unused: "does not use it",
  refused: "refuses it",
  "dropped-or-refused": "it is dropped or refused",
  "dropped-by-type": "the variable's type silently drops it",
  "fails-plan": "every plan fails",
  "no-effect": "it does nothing",
};

/** What becomes of a field that the dialect does not have. */
export function fateIn({ unknownFieldFate, decoder }: Dialect): string {
  const fate = unknownFieldFate ?? { is: "refused", by: decoder };
  return "by" in fate ? `${fate.by} ${FATES[fate.is]}` : FATES[fate.is];
}

export function withArticle(noun: string): string {
  return `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
}

/** What a value is, to follow "is": `a map`, `the number 5`. */
export function describe(value: Value): string {
  if (value.kind === "map") return value.fields.length === 0 ? "an empty map" : "a map";
  if (value.kind === "list" && value.items.length === 0) return "an empty list";
  if (value.kind !== "scalar") return `a ${value.kind}`;
  if (value.type === "string") return `the string ${quote(value.text)}`;
  return value.type === "null" ? "null" : `the ${value.type} ${quote(value.text).slice(1, -1)}`;
}

/** Such as `the NodePool "gpu"`, or `the pool "gpu" of module.eks`. */
export function objectName({ resourceKind, name, isPart }: ObjectName & Pick<Pool, "isPart">): string {
  const pool = name === undefined ? "a pool" : `the pool ${quote(name)}`;
  if (resourceKind.startsWith("module.")) return `${pool} of ${resourceKind}`;
  if (isPart) return `${pool} of the ${resourceKind}`;
  return name === undefined ? `the ${resourceKind}` : `the ${resourceKind} ${quote(name)}`;
}

/** The first two by name, and a count of the rest. */
export function somePools(pools: readonly Pool[]): string {
  const names = [...new Set(pools.map(objectName))];
  return allOf(names.length > 3 ? [...names.slice(0, 2), counted(names.length - 2, "other pool")] : names);
}

export function taintList(taints: readonly Taint[]): string {
  return allOf(taints.map((taint) => quote(showTaint(taint))));
}

export function taintPlace(taint: Taint, pool: Pool): Related {
  const { at, addedBy } = taint;
  const message = addedBy
    ? `${addedBy} gives ${objectName(pool)} the taint`
    : `Here ${objectName(pool)} gets the taint`;
  return { at, message: `${message} ${taintList([taint])}.` };
}
