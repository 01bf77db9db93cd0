import { type Edit, guarded, reshapes } from "../../values/edit";
import { LIMITS, NotChecked } from "../../values/limits";
import type { Field, Origin, Value } from "../../values/value";
import type { Expression, Name, Node } from "../syntax/ast";
import { spanOf, textOf } from "../syntax/walk";
import { type Scope, STEPS_A_COPY } from "./scope";
import { otherUsersWithin } from "./users";
import { discardedFrom, otherUsersOf, type TracedOrigin, type TypedObject } from "./values";

/** A trail only has to show the way. At this length it keeps its first steps and the latest. */
const LONGEST_TRAIL = 12;

/**
 * The value as it arrives through a reference that starts with `root`. Each part keeps its place, gains a step on its
 * trail, and is risky to edit if anything else reads it.
 */
export function trace(value: Value, reference: Expression, root: Name, scope: Scope): Value {
  const step = { at: spanOf(reference), message: `Read here as ${textOf(reference).replace(/\s+/g, " ")}.` };
  const binding = scope.bindings.get(root.name);
  let found: readonly Node[] | undefined;
  const users = (): readonly Node[] =>
    (found ??= binding ? otherUsersWithin(binding.extent, root) : scope.module.otherUsers(root));
  // An iterator has another value in each turn. Anything else is read by all of them.
  const isRisky = (edit: Edit): boolean => users().length > 0 || (scope.repeated && !binding && reshapes(edit));

  const pass = (origin: Origin): TracedOrigin => ({
    span: origin.span,
    trail: [...(origin.trail ?? []).slice(0, LONGEST_TRAIL - 1), step],
    syntax: origin.syntax && guarded(origin.syntax, isRisky),
    otherUsers: () => [...otherUsersOf(origin), ...users()],
  });
  return withOrigins(value, pass, (depth) => {
    scope.budget.spend(STEPS_A_COPY, reference);
    if (depth > LIMITS.nesting) throw new NotChecked(`a value is nested more than ${LIMITS.nesting} deep`, step.at);
  });
}

/** A copy in which each part has the origin that `pass` makes of its own. `enter` is called for each part. */
export function withOrigins(value: Value, pass: (origin: Origin) => Origin, enter?: (depth: number) => void): Value {
  // A YAML alias is told by the entries that it shares with its anchor.
  const shared = new Map<readonly Value[], readonly Value[]>();
  const copy = (part: Value, depth: number): Value => {
    enter?.(depth);
    const origin = pass(part.origin);
    if (part.kind === "list") {
      const items = shared.get(part.items) ?? part.items.map((item) => copy(item, depth + 1));
      shared.set(part.items, items);
      return { ...part, origin, items };
    }
    if (part.kind !== "map") return { ...part, origin };
    const copyField = (field: Field): Field => ({
      name: field.name,
      value: copy(field.value, depth + 1),
      origin: pass(field.origin),
    });
    const object: TypedObject = {
      ...part,
      origin,
      fields: part.fields.map(copyField),
      repeats: part.repeats?.map((repeat) => ({
        ...repeat,
        lost: copyField(repeat.lost),
        kept: copyField(repeat.kept),
      })),
      discarded: discardedFrom(part).map(copyField),
    };
    return object;
  };
  return copy(value, 0);
}
