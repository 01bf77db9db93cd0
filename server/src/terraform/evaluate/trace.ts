import { LIMITS, NotChecked } from "../../values/limits";
import type { Origin, Value } from "../../values/value";
import { guarded, reshapes } from "../edit/syntax";
import type { Expression, Node } from "../syntax/ast";
import { spanOf, textOf } from "../syntax/walk";
import type { Scope } from "./scope";
import { discardedFrom, otherUsersOf, type TracedOrigin, type TypedObject, withStep } from "./values";

/** A trail only has to show the way. Past this length it keeps its first steps and the latest. */
const LONGEST_TRAIL = 12;

/** The value as it arrives through a reference: each part keeps its place, and gains a step on its trail. */
export function trace(value: Value, reference: Expression, scope: Scope, findUsers: () => readonly Node[]): Value {
  const step = { at: spanOf(reference), message: `Read here as ${textOf(reference).replace(/\s+/g, " ")}.` };
  let users: readonly Node[] | undefined;
  const usersHere = (): readonly Node[] => (users ??= findUsers());

  const pass = (origin: Origin, isIterator: boolean): TracedOrigin => ({
    span: origin.span,
    trail: withStep(origin, step).toSpliced(LONGEST_TRAIL - 1, (origin.trail?.length ?? 0) >= LONGEST_TRAIL ? 1 : 0),
    syntax:
      origin.syntax &&
      guarded(origin.syntax, (edit) => usersHere().length > 0 || (scope.repeated && !isIterator && reshapes(edit))),
    otherUsers: () => [...otherUsersOf(origin), ...usersHere()],
  });
  const isIterator = scope.bindings.has(/^[\w-]*/.exec(textOf(reference))?.[0] ?? "");

  const copy = (part: Value, depth: number): Value => {
    scope.budget.spend(1, reference);
    if (depth > LIMITS.nesting) throw new NotChecked(`a value is nested more than ${LIMITS.nesting} deep`, step.at);
    const origin = pass(part.origin, isIterator);
    if (part.kind === "list") return { ...part, origin, items: part.items.map((item) => copy(item, depth + 1)) };
    if (part.kind !== "map") return { ...part, origin };
    const [fields = [], discarded = []] = [part.fields, discardedFrom(part)].map((some) =>
      some.map(({ name, value, origin }) => ({
        name,
        value: copy(value, depth + 1),
        origin: pass(origin, isIterator),
      })),
    );
    const object: TypedObject = { ...part, origin, fields, discarded };
    return object;
  };
  return copy(value, 0);
}
