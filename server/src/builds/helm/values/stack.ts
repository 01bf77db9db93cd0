import type { NotChecked } from "../../../base/limits";
import { fieldOf, type Value } from "../../../base/value";
import { withoutPlaceholders } from "../../../lang/yaml/placeholders";
import type { ListSite } from "../../../model/lists/list-site";
import { locateByShape } from "../../../model/lists/locate";
import type { Project } from "../../project";
import { readOverride } from "../chart/files";
import { assignedValues, type Assignment } from "./set-values";

/** What a user puts on top of a chart's defaults for one release. */
export interface Override {
  /** Where it is written. It is read only if one of these files, or the chart, mentions a list. */
  readonly files: readonly string[];
  /** From the weakest to the strongest. Throws `NotChecked`. */
  read(): readonly Given[];
  /** Something that is not read, such as a post-renderer, changes what the chart prints. */
  readonly isAmended?: boolean;
  /** Whether there are more values, which cannot be read. */
  isOpen?(): boolean;
  /** The parts that `read` had to leave out. */
  readonly skipped?: readonly NotChecked[];
}

export interface Given {
  readonly written: Value;
  /** Another chart is given it too, and may read what this one does not. */
  readonly isShared?: boolean;
  /** A release names it, so it is surely meant for this chart. */
  readonly isNamed?: boolean;
}

export function fileOverride(file: string, project: Project, isShared = false): Override {
  return { files: [file], read: () => readOverride(file, project).map((written) => ({ written, isShared })) };
}

/** All that one release is given. */
export interface ReleaseValues {
  readonly given: readonly Given[];
  /** There are more, which cannot be read. */
  readonly isOpen?: boolean;
}

/** With `--set` on top. Undefined is an assignment whose path is unknown. */
export function withAssignments(
  values: ReleaseValues,
  assignments: readonly (Assignment | undefined)[],
): ReleaseValues {
  const known = assignments.filter((assignment) => assignment !== undefined);
  const { given } = values;
  const isOpen = values.isOpen === true || known.length < assignments.length;
  const written = assignedValues(
    known,
    given.map(({ written }) => written),
    isOpen,
  );
  return { given: written ? [...given, { written, isNamed: true }] : given, isOpen };
}

/** For a remote chart, which may take any form. A list that a later layer replaces never reaches it. */
export function sitesInForce(given: readonly Given[], resourceKind: string): ListSite[] {
  const values = merged(given);
  return values ? locateByShape(values, resourceKind) : [];
}

export function merged(given: readonly Given[]): Value | undefined {
  const values = mergedLayers(given);
  return values && withoutPlaceholders(values);
}

/** With any placeholders as they are written. */
export function mergedLayers(layers: readonly Pick<Given, "written">[]): Value | undefined {
  const [first, ...later] = layers.map(({ written }) => written);
  return first && later.reduce(overlay, first);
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
