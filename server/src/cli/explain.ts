import { quote } from "../base/display";
import { nearest } from "../base/spelling";
import { findRule, rulePage, RULES } from "../rules";
import { UsageError } from "./terminal";

/** A rule's page, or with no id the list of rules. */
export function explain(id: string | undefined): string {
  const ids = RULES.map((rule) => rule.id);
  if (id === undefined) {
    const width = Math.max(...ids.map(({ length }) => length));
    return RULES.map((rule) => `${rule.id.padEnd(width)}  ${rule.severity.padEnd(7)}  ${rule.summary}\n`).join("");
  }
  const rule = findRule(id);
  if (rule) return `${rulePage(rule)}\nTo turn it off, put \`rules: { ${rule.id}: off }\` in \`.taintlint.yaml\`.\n`;
  const meant = nearest(id, ids);
  throw new UsageError(
    `there is no rule ${quote(id)}. ${meant ? `Did you mean ${meant}?` : '"taintlint explain" lists them.'}`,
  );
}
