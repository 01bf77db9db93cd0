// The check behind taint-type and toleration-type.
import { quote } from "../../base/display";
import { isNull, isString, write, type Field, type Scalar } from "../../base/value";
import type { Dialect, ListKind, Role } from "../../catalog/dialects";
import { looksLikeEntry, readChoice, ROLES } from "../../model/lists/entry";
import { formOf } from "../../model/lists/forms";
import type { ListSite, WrongSyntax } from "../../model/lists/list-site";
import type { Site } from "../../model/site";
import { asUnsafe, safeFix, unsafeFix, type Fix, type Problem } from "../rule";
import { removeField } from "./fixes";
import { inputProblems, wrongValueProblems } from "./input-types";
import { toEntry, toForm, toTaintString } from "./list-form";
import { describe, entryNoun, refusal, wantedForm } from "./wording";

const WHOLE_SECONDS = "It must be a whole number of seconds";
const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

export function wrongTypes(site: Site, holds: ListKind): Iterable<Problem> {
  if (site.kind === "input") return site.dialect.holds === holds ? inputProblems(site) : [];
  if (site.kind === "wrong-value") return site.holds === holds ? wrongValueProblems(site) : [];
  return site.kind === holds ? listProblems(site) : [];
}

/** What the list is written as, and what it should be. */
function describeSyntax(syntax: WrongSyntax, { holder, dialect }: ListSite): [string, string] {
  switch (syntax.is) {
    case "argument":
      return ["an argument", `${holder.name} blocks`];
    case "block":
      return ["a block", `an argument with a list${dialect.form === "strings" ? " of strings" : ""}`];
    case "set-text":
      return [
        "set to a whole list as text",
        "a list in values, or set each field on its own, as in tolerations[0].key",
      ];
    case "not-by-name":
      return [`a ${syntax.type}`, `a map from "${syntax.shared}", or a pool's name, to a list`];
  }
}

function* listProblems(site: ListSite): Iterable<Problem> {
  const { holder, entries, dialect, wrongSyntax, malformed = [] } = site;
  const { name, value } = holder;
  const noun = entryNoun(dialect);
  if (wrongSyntax) {
    const [is, wanted] = describeSyntax(wrongSyntax, site);
    const repair = "repair" in wrongSyntax ? wrongSyntax.repair : undefined;
    yield {
      at: holder.origin,
      message: `${quote(name)} is ${is}, which ${dialect.decoder} refuses. Write it as ${wanted}.`,
      fixes: [safeFix(`Write ${quote(name)} as ${wanted}`, repair)],
    };
  } else if (
    value.kind !== "unknown" &&
    !isNull(value) &&
    !formOf(value, dialect) &&
    entries.length + malformed.length === 0
  ) {
    const is = value.kind === "map" && takesMap(dialect) ? "a map of the wrong shape" : describe(value);
    const isOneEntry = dialect.form === "list" && !dialect.otherForm && looksLikeEntry(value, dialect);
    const fix = toForm(value, dialect);
    yield {
      at: holder.origin,
      message: `${quote(name)} is ${is}, which ${dialect.decoder} refuses. It must be ${wantedForm(dialect)}${isOneEntry ? `, even for one ${noun}` : ""}.`,
      fixes: [site.mayWantThisForm ? asUnsafe(fix) : fix],
    };
  }
  for (const { written, wanted } of malformed.filter(({ fault }) => fault === "type")) {
    const message = `This taint is ${describe(written)}, which ${refusal(dialect, dialect.decoder)}. It must be ${wanted}.`;
    yield { at: written.origin, message, fixes: dialect.form === "strings" ? [toTaintString(written, dialect)] : [] };
  }
  for (const entry of entries) {
    const { written } = entry;
    if (written.kind !== "map" && written.kind !== "unknown" && !isNull(written)) {
      yield {
        at: written.origin,
        message: `This ${noun} is ${describe(written)}, which ${dialect.decoder} refuses. It must be a map, with fields such as key and effect.`,
        fixes: [toEntry(written, dialect)],
      };
    }
    for (const role of ROLES) {
      const { field, mistyped } = entry[role];
      if (field && mistyped) yield fieldProblem(role, field, dialect);
    }
    for (const name of Object.keys(dialect.choices ?? {})) {
      const { field, mistyped } = readChoice(entry, name, dialect);
      if (field && mistyped) yield fieldProblem("effect", field, dialect);
    }
  }
}

function takesMap({ form, otherForm }: Dialect): boolean {
  return [form, otherForm].some((each) => each === "map" || each === "table");
}

function fieldProblem(role: Role, field: Field, { decoder }: Dialect): Problem {
  const { name, value } = field;
  const refused = `${quote(name)} is ${describe(value)}, which ${decoder} refuses.`;
  const needing = (type: string): string =>
    `${quote(name)} is ${describe(value)}, and ${decoder} refuses anything but a ${type}.`;
  const wanted = role === "seconds" ? `${WHOLE_SECONDS}.` : "It must be a string.";
  if (value.kind !== "scalar") {
    const isOneItem = value.kind === "list" && value.items.length === 1;
    const fixes = isOneItem
      ? [unsafeFix(`Replace the list in ${quote(name)} with its only entry`, write(value, { op: "unwrap" }))]
      : [];
    return { at: field.origin, message: `${refused} ${wanted}`, fixes };
  }
  const at = value.typedBy ?? value.origin;
  if (role === "seconds") {
    const advice = retypingAdvice(value, "number");
    const message = advice ? `${needing("number")} ${advice}.` : `${refused} ${secondsAdvice(value)}`;
    return { at, message, fixes: [toSeconds(field, value)] };
  }

  // Quotes make a valid key or value, but no operator or effect.
  if (role !== "key" && role !== "value") return { at, message: `${refused} ${wanted}` };
  const cause =
    value.type === "timestamp"
      ? `kustomize reads ${value.text} as a timestamp and prints it with a time of day, which ${decoder} refuses.`
      : needing("string");
  const advice = retypingAdvice(value, "string");
  return {
    at,
    message: `${cause} ${advice ?? "Put it in quotes"}.`,
    fixes: [safeFix(advice ?? `Put ${value.text} in quotes`, at.syntax?.write({ op: "set", to: value.text }))],
  };
}

const AS_SET_STRING = {
  "force-string": "Set forceString to true",
  "set-string": "Move it to setString",
  "set-type": 'Add type = "string"',
};

/** How to give a scalar this type, where its quotes do not decide that. */
function retypingAdvice({ retypedBy }: Scalar, type: "string" | "number"): string | undefined {
  if (retypedBy === "declared-type") return `Change its declared type to ${type}`;
  if (retypedBy === "conversion") return `Terraform has converted it, so pass it through to${type} where it is used`;
  return retypedBy && type === "string" ? AS_SET_STRING[retypedBy] : undefined;
}

function secondsAdvice(value: Scalar): string {
  const seconds = secondsOf(value);
  if (isString(value) && Number.isSafeInteger(seconds)) return `Write the number ${seconds}.`;
  return `${WHOLE_SECONDS}${Math.abs(seconds) >= 2 ** 63 ? " that fits in 64 bits" : ""}.`;
}

function toSeconds(field: Field, value: Scalar): Fix | undefined {
  if (isString(value) && value.text === "") return removeField(field, safeFix);
  const exact = secondsOf(value);
  const to = Math.round(exact);
  if (!Number.isSafeInteger(to)) return undefined;
  const patch = (value.typedBy ?? value.origin).syntax?.write({ op: "set", to });
  return (to === exact ? safeFix : unsafeFix)(
    retypingAdvice(value, "number") ?? `Change ${field.name} to the number ${to}`,
    patch,
  );
}

/** Reads `300`, `300s` or `1h30m`. */
function secondsOf(value: Scalar): number {
  if (value.number !== undefined) return value.number;
  const text = value.text.trim();
  if (/^[-+]?\d+(\.\d+)?$/.test(text)) return Number(text);
  if (!/^(\d+[smhd])+$/.test(text)) return NaN;
  const parts = [...text.matchAll(/(\d+)(\w)/g)];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS_IN[unit] ?? NaN), 0);
}
