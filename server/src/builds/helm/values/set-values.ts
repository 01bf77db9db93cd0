// The values that a series of `--set` makes, each with the way back to its assignment.
import { groupsOf, type NonEmpty } from "../../../base/collections";
import { combine, type Edit, type Patch } from "../../../base/edit";
import {
  isPartial,
  stringAt,
  valueAt,
  write,
  type Field,
  type ListValue,
  type MapValue,
  type Origin,
  type Retyping,
  type Value,
} from "../../../base/value";
import { isGap, type Gap } from "../../../model/gap";
import { parseSetPath, parseSetValue, printSetPath, typeOfSetValue, type SetStep } from "./set-syntax";

/** One `--set`, in whatever language it is written. */
export interface Assignment {
  readonly path: readonly SetStep[];
  readonly value: Value;
  /** The string that spells the path. */
  readonly name: { readonly origin: Origin };
  /** All of it. */
  readonly origin: Origin;
  /** Writes one more assignment beside this one. */
  readonly add: (name: string, text: string) => Patch | undefined;
}

/** The assignments whose paths agree in the first `depth` steps, and the values that are already at that place. */
interface AssignmentGroup {
  readonly group: NonEmpty<Assignment>;
  readonly depth: number;
  /** From the weakest to the strongest. */
  readonly below: readonly Value[];
  /** What is below is changed and not merged with, as in a list. */
  readonly isReplacing: boolean;
  /** Something that we cannot read may be below too. */
  readonly isOpen: boolean;
}

/**
 * One more layer to go on top of `given`. An index changes an entry of a list in `given`, whose origin the changed
 * list keeps, but never of a list in the chart's defaults.
 */
export function assignedValues(
  assignments: readonly (Assignment | Gap)[],
  given: readonly Value[],
  isOpen: boolean,
): Value | undefined {
  const [first, ...rest] = assignments.filter((each): each is Assignment => !isGap(each));
  return first && valueOf({ group: [first, ...rest], depth: 0, below: given, isReplacing: false, isOpen });
}

function valueOf(place: AssignmentGroup): Value {
  const { group, depth, below } = place;
  const whole = group.findLast(({ path }) => path.length === depth);
  if (whole) {
    const [next, ...rest] = group.slice(group.indexOf(whole) + 1);
    if (!next) return whole.value;
    return valueOf({ group: [next, ...rest], depth, below: [whole.value], isReplacing: true, isOpen: false });
  }
  const isOpen = place.isOpen || below.some((value) => value.kind === "unknown" || isPartial(value));
  const indexed = group.filter(({ path }) => typeof path[depth] === "number");
  if (indexed.length === 0) return mapOf({ ...place, isOpen });
  // Helm refuses to take one value for both a list and a map.
  return indexed.length === group.length ? listOf({ ...place, isOpen }) : { kind: "unknown", origin: originOf(place) };
}

function mapOf(place: AssignmentGroup): MapValue {
  const { group, depth, below, isReplacing, isOpen } = place;
  const maps = below.slice(below.findLastIndex(({ kind }) => kind !== "map") + 1);
  const top = isReplacing ? maps.at(-1) : undefined;
  const assigned = groupsOf(group, ({ path }) => path[depth]).map((group): Field => {
    const name = String(group[0].path[depth]);
    const inner = maps.flatMap((map) => valueAt(map, name) ?? []);
    const value = valueOf({ ...place, group, depth: depth + 1, below: inner });
    return { name, value, origin: fieldOrigin(group, depth) };
  });
  const kept = top?.kind === "map" ? top.fields.filter(({ name }) => !assigned.some((own) => own.name === name)) : [];

  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op === "wrap") return respell(group, (path) => path.toSpliced(depth, 0, 0));
    if (edit.op !== "add-field" || typeof edit.value !== "string") return undefined;
    return group[0].add(printSetPath([...group[0].path.slice(0, depth), edit.name]), edit.value);
  };
  const origin = { span: (top?.origin ?? originOf(place)).span, syntax: { write: edit } };
  return { kind: "map", fields: [...kept, ...assigned], partial: isOpen && isReplacing, origin };
}

function listOf(place: AssignmentGroup): ListValue {
  const { depth, below, isOpen } = place;
  const top = below.at(-1);
  const given = top?.kind === "list" ? top : undefined;
  // To remove an entry would move the later ones away from their indexes.
  const items: Value[] = (given?.items ?? []).map((item) => ({ ...item, origin: { span: item.origin.span } }));
  const indexOf = ({ path }: Assignment): number => Number(path[depth]);
  for (const group of groupsOf(place.group, indexOf).sort(([a], [b]) => indexOf(a) - indexOf(b))) {
    const index = indexOf(group[0]);
    const origin = { span: group[0].name.origin.span };
    const skipped: Value = isOpen ? { kind: "unknown", origin } : { kind: "scalar", type: "null", text: "", origin };
    while (items.length < index) items.push(skipped);
    const entry = items.slice(index, index + 1);
    items[index] = valueOf({ group, depth: depth + 1, below: entry, isReplacing: true, isOpen });
  }
  return { kind: "list", items, partial: isOpen, origin: given?.origin ?? originOf(place) };
}

function fieldOrigin(group: NonEmpty<Assignment>, depth: number): Origin {
  const [first] = group;
  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op === "rename" && edit.value === undefined) return respell(group, (path) => path.with(depth, edit.name));
    return edit.op === "remove" && group.length === 1 ? write(first, edit) : undefined;
  };
  return { span: first.name.origin.span, syntax: { write: edit } };
}

function respell(group: NonEmpty<Assignment>, change: (path: readonly SetStep[]) => SetStep[]): Patch | undefined {
  return combine(group.map(({ name, path }) => write(name, { op: "set", to: printSetPath(change(path)) })));
}

function originOf({ group }: AssignmentGroup): Origin {
  return { span: group[0].name.origin.span };
}

/** How Argo CD, helmfile or Terraform passes one of its `{name, value}` entries on as `--set`. */
export interface SetEntry {
  /** As `--set-string`. */
  readonly isString: boolean;
  /** The tool's own setting for that. */
  readonly retypedBy: Retyping;
  readonly escape: (text: string) => string;
  /** Gives the entry this value, to be passed the other way. */
  readonly retype: (text: string) => Patch | undefined;
}

/** A gap if the entry's name is unknown, or is no path. */
export function assignmentOf(entry: Value, list: Value, value: Value): Assignment | Gap {
  const [name, path] = [valueAt(entry, "name"), parseSetPath(stringAt(entry, "name") ?? "")];
  const add = (name: string, value: string): Patch | undefined =>
    write(list, { op: "append", entries: [{ name, value }] });
  return name && path ? { path, value, name, origin: entry.origin, add } : unknownAssignment(name ?? entry);
}

export function unknownAssignment({ origin }: Value): Gap {
  return { reason: "unseen-values", at: origin.span };
}

/** What Helm makes of the text of a scalar. Its type in the YAML is lost on the way. */
export function valueOfSetEntry(written: Value, { isString, retypedBy, escape, retype }: SetEntry): Value {
  const { span, trail } = written.origin;
  if (written.kind !== "scalar") return { kind: "unknown", origin: { span } };
  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "set" || (typeof edit.to !== "string" && typeof edit.to !== "number")) return undefined;
    const text = String(edit.to);
    // Helm would read these as syntax.
    if (/[\\,{}]/.test(text)) return undefined;
    const keepsType = typeOfSetValue(text, isString).type === typeof edit.to;
    return keepsType ? write(written, { op: "set", to: text }) : retype(text);
  };
  const text = written.type === "null" ? "" : escape(written.text);
  const value = parseSetValue(text, isString, { span, trail, syntax: { write: edit } });
  return value.kind === "scalar" ? { ...value, retypedBy } : value;
}

/** An unknown value in the place of this one, as for one that Helm reads from a file. */
export function unknownAt({ origin }: Value): Value {
  return { kind: "unknown", origin: { span: origin.span } };
}
