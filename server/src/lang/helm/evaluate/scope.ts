// The dot and the variables of a template.
import type { Datum } from "./datum";

export interface Scope {
  dot: Datum;
  /** Most scopes have none. */
  variables: Map<string, Datum> | undefined;
  readonly outer: Scope | undefined;
}

/** That of a whole template or define. */
export function scopeOf(dot: Datum): Scope {
  return { dot, variables: new Map<string, Datum>().set("$", dot), outer: undefined };
}

export function inside(outer: Scope): Scope {
  return { dot: outer.dot, variables: undefined, outer };
}

export function assign(scope: Scope, name: string, value: Datum): void {
  (scope.variables ??= new Map()).set(name, value);
}

export function ownerOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables?.has(name) ? scope : ownerOf(name, scope.outer);
}
