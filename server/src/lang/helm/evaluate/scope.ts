// The dot and the variables of a template.
import type { Datum } from "./datum";

export interface TemplateScope {
  dot: Datum;
  /** Most scopes have none. */
  variables: Map<string, Datum> | undefined;
  readonly outer: TemplateScope | undefined;
}

/** That of a whole template or define. */
export function scopeOf(dot: Datum): TemplateScope {
  return { dot, variables: new Map<string, Datum>().set("$", dot), outer: undefined };
}

export function inside(outer: TemplateScope): TemplateScope {
  return { dot: outer.dot, variables: undefined, outer };
}

export function assign(scope: TemplateScope, name: string, value: Datum): void {
  (scope.variables ??= new Map()).set(name, value);
}

export function declaringScope(name: string, scope: TemplateScope | undefined): TemplateScope | undefined {
  return !scope || scope.variables?.has(name) ? scope : declaringScope(name, scope.outer);
}
