// The part of taint-type and toleration-type that is about inputs, such as chart values and Terraform variables: one
// that is given or declared with a type that its template does not take, or that is printed in place of another.
import { either, quote } from "../../base/display";
import type { Dialect } from "../../catalog/dialects";
import type { ValueSwap, WrongValueSite } from "../../model/facts/templates";
import type { Declaration, InputSite } from "../../model/site";
import { safeFix, unsafeFix, type Problem } from "../rule";
import { manualIf } from "./fixes";
import { toList } from "./list-form";
import { allOf, describe, opening } from "./wording";

export function inputProblems(site: InputSite): Iterable<Problem> {
  const { name, values, wanted, trail } = site;
  if (!wanted) return notLists(site);
  const how = wanted === "string" ? "as a block string, with | after its key" : "as a map";
  return values.map(({ holder }) => ({
    at: { span: holder.origin.span, trail },
    message: `${quote(name)} is a list, but the template takes only a ${wanted}, and breaks on anything else. Write it ${how}.`,
  }));
}

/** A misplaced key is the fault to repair first, and is `misplaced-field`. */
export function wrongValueProblems({ at, name, holds, isKeyMisplaced, repair }: WrongValueSite): Problem[] {
  if (isKeyMisplaced) return [];
  const title = repair ? valueSwapTitle(repair.edit) : `Print a list of ${holds}`;
  const message = `This prints ${quote(name)} as the ${holds}, which the API server refuses once it is filled in. ${title}.`;
  return [{ at, message, fixes: [safeFix(title, repair?.patch)] }];
}

export function valueSwapTitle({ from, to }: ValueSwap): string {
  return `Print ${to} in place of ${from}`;
}

/** The values and declarations of an input have to agree, so one fix repairs them all. */
function* notLists({ name, values, declarations, dialect, trail, shared }: InputSite): Iterable<Problem> {
  const valueFixes = values.map(({ holder }) => toList(holder.value, dialect));
  const patches = [
    ...valueFixes.map((fix) => fix && { changes: fix.changes, risky: fix.applicability !== "automatic" }),
    ...declarations.map(({ repair }) => repair),
  ];
  const written = patches.filter((patch) => patch !== undefined);
  const files = new Set(written.flatMap(({ changes }) => changes.map(({ file }) => file)));
  const isListAlready = values.length === 0 && declarations.every(({ of }) => of === "entries");
  const title = `${isListAlready ? redeclareTitle(declarations, name) : `Make ${quote(name)} a list`}${files.size > 1 ? ` in ${files.size} files` : ""}`;
  const leavesKeyless = valueFixes.some((each) => each?.applicability === "manual");
  const fix = manualIf(
    leavesKeyless,
    (shared || written.length < patches.length ? unsafeFix : safeFix)(title, ...written),
  );

  for (const [index, { holder, latent }] of values.entries()) {
    const fate = latent
      ? `It is skipped while empty, but ${dialect.decoder} refuses it once it is filled in.`
      : `${opening(dialect.decoder)} refuses the result.`;
    yield {
      at: { span: holder.origin.span, trail },
      severity: latent ? "warning" : "error",
      message: `${quote(name)} is ${describe(holder.value)}, and is used as a list of ${dialect.holds}. ${fate} Make it a list.`,
      fixes: [valueFixes[index] && fix],
    };
  }
  for (const declaration of declarations) {
    const { origin, repair } = declaration;
    yield {
      at: { span: origin.span, trail },
      message: misdeclared(declaration, name, dialect),
      fixes: [repair && fix],
    };
  }
}

function redeclareTitle(declarations: readonly Declaration[], name: string): string {
  const changes = declarations.map(({ field }) =>
    field ? `${quote(field.name)} as ${quote(field.wanted)}` : `the entries of ${quote(name)} as objects`,
  );
  return `Declare ${allOf([...new Set(changes)])}`;
}

function misdeclared({ of, field, types, enforcer }: Declaration, name: string, { holds }: Dialect): string {
  const declared = types ? either(types) : "one object";
  if (field) {
    return `${quote(field.name)} in the entries of ${quote(name)} is declared as ${declared}, so ${enforcer} refuses every valid value of it. Declare it as ${quote(field.wanted)}.`;
  }
  const fate = `declared as ${declared}, so ${enforcer} refuses every valid list of ${holds}`;
  return of === "list"
    ? `${quote(name)} is ${fate}. Declare it as a list.`
    : `The entries of ${quote(name)} are ${fate}. Declare them as objects.`;
}
