import { quote } from "../../base/display";
import { isNull, write } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { COMPARISON_OPERATORS, NEWEST_KUBERNETES } from "../../catalog/kubernetes";
import { fitsInt64, type Entry } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { safeFix, unsafeFix, type Problem, type Rule } from "../rule";
import { badChoice, badKey, badValue, emptyFields, judgeEntries, removal, repeats } from "../shared/entry-faults";
import { podExample } from "../shared/examples";
import { manualIf, removeField, setField } from "../shared/fixes";
import { opening, withArticle } from "../shared/wording";

export const invalidToleration: Rule = {
  id: "invalid-toleration",
  severity: "error",
  summary: "A toleration has a value, or a combination of fields, that Kubernetes refuses.",
  explanation: `- The operator is \`Equal\`, which is the default, or \`Exists\`. \`Exists\` takes no value.
- The key may be left out only with \`Exists\`, so an empty entry is refused too.
- The effect is \`NoSchedule\`, \`PreferNoSchedule\` or \`NoExecute\`, or left out to match all three.
- \`tolerationSeconds\` needs the effect \`NoExecute\`. The API reference says that it is otherwise ignored, but it is refused.
- Keys and values follow the rules of labels.
- A RuntimeClass, unlike a Pod, may not repeat a toleration.

\`Gt\` and \`Lt\` need Kubernetes 1.35, an integer in quotes, and the feature gate \`${COMPARISON_OPERATORS.gate}\`. Where
only the gate is in doubt, the finding has the severity info.`,
  example: podExample(
    ["tolerations:", "  - key: dedicated", "    operator: Exists", "    value: batch"],
    ["tolerations:", "  - key: dedicated", "    operator: Exists"],
  ),
  *check(site, { kubernetesVersion = NEWEST_KUBERNETES }) {
    if (site.kind !== "tolerations") return;
    const { dialect } = site;
    const isIncomplete = (entry: Entry): boolean => lacksKey(entry, dialect);
    yield* judgeEntries(site, isIncomplete, (entry) => faultsOf(entry, dialect, kubernetesVersion));
    if (dialect.unique === "entry") yield* repeated(site);
  },
};

function faultsOf(entry: Entry, dialect: Dialect, version: number): (Problem | undefined)[] {
  const { written, operator } = entry;
  if (isNull(written)) {
    if (!dialect.podRules) return [];
    const message = `This entry is empty, so ${dialect.validator} refuses it as a toleration with no key. Remove it.`;
    return [{ at: written.origin, message, fixes: [safeFix("Remove the empty entry", removal(entry))] }];
  }
  const compares = COMPARISON_OPERATORS.names.includes(operator.text ?? "");
  const byOperator = compares
    ? [badComparison(entry, dialect, version)]
    : [
        badChoice(operator, dialect.operators, dialect, entry.key.text === ""),
        valueWithExists(entry, dialect) ?? badValue(entry, dialect),
      ];
  return [
    lacksKey(entry, dialect) ? missingKey(entry, dialect) : badKey(entry, dialect),
    ...byOperator,
    badChoice(entry.effect, dialect.effects, dialect) ?? secondsWithoutEviction(entry, dialect),
    ...emptyFields(entry, dialect),
  ];
}

function lacksKey({ key, operator }: Entry, { podRules = false }: Dialect): boolean {
  const needsKey = ["", "Equal", ...COMPARISON_OPERATORS.names];
  return podRules && key.text === "" && operator.text !== undefined && needsKey.includes(operator.text);
}

function missingKey(entry: Entry, { validator, fields }: Dialect): Problem {
  const patch = entry.value.text === "" ? setField(entry, entry.operator, fields.operator, "Exists") : undefined;
  const exists = unsafeFix("Set the operator to Exists, to match every key", patch);
  const remove = unsafeFix("Remove this toleration", removal(entry));
  return {
    at: (entry.key.field ?? entry.written).origin,
    message: `This toleration has no key, so ${validator} refuses it. Give it one, or match every key with the operator Exists.`,
    fixes: [remove, manualIf(true, exists)],
  };
}

function valueWithExists({ key, operator, value }: Entry, { validator }: Dialect): Problem | undefined {
  if (operator.text !== "Exists" || !value.text || !value.field) return undefined;
  const remove = unsafeFix("Remove the value, to match any value", write(value.field, { op: "remove" }));
  const toEqual = key.text === "" ? undefined : write(operator.field?.value, { op: "set", to: "Equal" });
  return {
    at: value.field.value.origin,
    message: `The operator Exists takes no value, so ${validator} refuses ${quote(value.text)}. Remove it to match any value, or use Equal to match this one.`,
    related: operator.field && [{ at: operator.field.value.origin.span, message: "The operator is Exists." }],
    fixes: [
      manualIf(key.text === "", remove),
      unsafeFix(`Change the operator to Equal, to match only ${quote(value.text)}`, toEqual),
    ],
  };
}

function secondsWithoutEviction(entry: Entry, { podRules, validator, fields }: Dialect): Problem | undefined {
  const { seconds, effect } = entry;
  if (!podRules || !seconds.text || !seconds.field || effect.text === undefined || effect.text === "NoExecute")
    return undefined;
  const { name } = seconds.field;
  const remove = removeField(seconds.field, unsafeFix);
  const evict = unsafeFix("Set the effect to NoExecute", setField(entry, effect, fields.effect, "NoExecute"));
  return {
    at: seconds.field.origin,
    message: `${opening(validator)} refuses ${name} ${effect.text ? `with the effect ${effect.text}` : "without an effect"}. Remove it, or set the effect to NoExecute.`,
    fixes: effect.text ? [remove, evict] : [evict, remove],
  };
}

function badComparison({ operator, value }: Entry, dialect: Dialect, version: number): Problem | undefined {
  if (!dialect.comparisons || !operator.field) return badChoice(operator, dialect.operators, dialect);
  const { since, gate } = COMPARISON_OPERATORS;
  const [at, name] = [operator.field.value.origin, operator.text ?? ""];
  if (version < since) {
    return {
      at,
      message: `Kubernetes 1.${version} refuses the operator ${name}, which came in 1.${since}. Use Equal or Exists.`,
    };
  }
  const { text } = value;
  if (text !== undefined && !(/^(0|-?[1-9]\d*)$/.test(text) && fitsInt64(Number(text), text))) {
    return {
      at: value.field?.value.origin ?? at,
      message: `${name} compares integers, so ${dialect.validator} refuses the value ${quote(text)}. Write an integer in quotes, with no leading zero.`,
    };
  }
  if (value.mistyped) return undefined;
  const message = `${opening(dialect.validator)} refuses the operator ${name} unless the feature gate ${gate} is on, and by default it is off. Turn it on, or use Equal or Exists.`;
  return { at, severity: "info", message };
}

function* repeated({ entries, resourceKind, dialect }: ListSite): Iterable<Problem> {
  const identity = ({ key, operator, value, effect }: Entry): string | undefined => {
    const parts = [key.text, operator.text, value.text, effect.text];
    return parts.includes(undefined) ? undefined : JSON.stringify(parts);
  };
  for (const [entry, first] of repeats(entries, identity)) {
    const isSame = entry.seconds.text !== undefined && entry.seconds.text === first.seconds.text;
    yield {
      at: entry.written.origin,
      message: `This toleration repeats an earlier one, which ${dialect.validator} refuses in ${withArticle(resourceKind)}${isSame ? "" : ", even with other seconds"}. Keep one.`,
      related: [{ at: first.written.origin.span, message: "First given here." }],
      fixes: [(isSame ? safeFix : unsafeFix)("Remove this toleration", removal(entry, first))],
    };
  }
}
