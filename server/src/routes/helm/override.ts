import { locateByShape } from "../../scheduling/locate";
import type { ListSite } from "../../scheduling/site";
import { fieldOf, type Value } from "../../values/value";
import { withoutPlaceholders } from "../../yaml/placeholders";
import type { Project } from "../route";
import { readValues } from "./chart-files";
import { type Assignment, assignedValues } from "./set-values";

/** What a user puts on top of a chart's defaults for one release. */
export interface Override {
  /** Where it is written. It is read only if one of these files, or the chart, mentions a list. */
  readonly files: readonly string[];
  /** From the weakest to the strongest. Throws `NotChecked`. */
  read(): readonly Given[];
}

export interface Given {
  readonly written: Value;
  /** Another chart is given it too, and may read what this one does not. */
  readonly isShared?: boolean;
  /** A release names it, so it is surely meant for this chart. */
  readonly isNamed?: boolean;
}

export function fileOverride(file: string, project: Project, isShared = false): Override {
  return { files: [file], read: () => readValues(file, project).map((written) => ({ written, isShared })) };
}

/** With `--set` on top. Undefined is an assignment whose path is unknown; `isOpen` says that some values are. */
export function withAssignments(
  given: readonly Given[],
  assignments: readonly (Assignment | undefined)[],
  isOpen: boolean,
): readonly Given[] {
  const known = assignments.filter((assignment) => assignment !== undefined);
  const below = given.map(({ written }) => written);
  const written = assignedValues(known, below, isOpen || known.length < assignments.length);
  return written ? [...given, { written, isNamed: true }] : given;
}

/** For a remote chart, which may take any form. A list that a later layer replaces never reaches it. */
export function sitesInForce(given: readonly Given[], owner: string): ListSite[] {
  const [first, ...later] = given.map(({ written }) => written);
  return first ? locateByShape(withoutPlaceholders(later.reduce(overlay, first)), owner) : [];
}

/** Maps merge. Anything else replaces what is below it. */
function overlay(below: Value, above: Value): Value {
  if (below.kind !== "map" || above.kind !== "map") return above;
  const fields = above.fields.map((field) => {
    const under = fieldOf(below, field.name);
    return under ? { ...field, value: overlay(under.value, field.value) } : field;
  });
  const kept = below.fields.filter(({ name }) => !fieldOf(above, name));
  return { ...above, fields: [...kept, ...fields], repeats: [...(below.repeats ?? []), ...(above.repeats ?? [])] };
}
