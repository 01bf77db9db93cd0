import { taintDrift } from "./drift/taint-drift";
import { tolerationDrift } from "./drift/toleration-drift";
import { duplicateKey } from "./fields/duplicate-key";
import { misplacedField } from "./fields/misplaced-field";
import { unknownField } from "./fields/unknown-field";
import { nearMissToleration } from "./placement/near-miss-toleration";
import { untoleratedTaint } from "./placement/untolerated-taint";
import { podExample, type Rule } from "./rule";
import { duplicateTaint } from "./taints/duplicate-taint";
import { invalidTaint } from "./taints/invalid-taint";
import { legacyTaintKey } from "./taints/legacy-taint-key";
import { sameKeyTaint } from "./taints/same-key-taint";
import { taintType } from "./taints/taint-type";
import { guardMismatch } from "./templates/guard-mismatch";
import { missingTolerations } from "./templates/missing-tolerations";
import { templateIndent } from "./templates/template-indent";
import { unusedValue } from "./templates/unused-value";
import { invalidToleration } from "./tolerations/invalid-toleration";
import { legacyAnnotation } from "./tolerations/legacy-annotation";
import { redundantToleration } from "./tolerations/redundant-toleration";
import { tolerationType } from "./tolerations/toleration-type";

// These two are about files, not lists. They have no check of their own: lint/ raises them.
export const unusedIgnore: Rule = {
  id: "unused-ignore",
  severity: "info",
  summary: "An ignore comment hides nothing.",
  explanation: `The fault was repaired, the comment is on the wrong line, or it names another rule. Left in place, it would hide the
next real fault there. A comment counts on a finding's first line, or on the line above it.`,
  example: podExample(
    ["tolerations:", "  # taintlint-ignore invalid-toleration", "  - key: spot"],
    ["tolerations:", "  - key: spot"],
  ),
};

export const notChecked: Rule = {
  id: "not-checked",
  severity: "warning",
  summary: "A file that holds or feeds a list has a syntax error, cannot be read, or is too large or complex to check.",
  explanation: `Nothing is guessed about text that cannot be read, so a fault in it would pass unseen. The other documents of the
file are still checked. A file feeds a list if a chart or root module that has one reads it. Other broken files, encrypted files and
other tools' templates are not mentioned.

A check of a folder exits with 1, and of a named file with 2. In the editor it is an info while the file has unsaved changes.
To let a folder pass with such files, set \`rules: { not-checked: info }\`.`,
  example: podExample(["tolerations: [{ key: spot }"], ["tolerations: [{ key: spot }]"]),
};

export const RULES: readonly Rule[] = [
  duplicateTaint,
  sameKeyTaint,
  taintType,
  invalidTaint,
  tolerationType,
  invalidToleration,
  unknownField,
  misplacedField,
  duplicateKey,
  templateIndent,
  guardMismatch,
  unusedValue,
  tolerationDrift,
  taintDrift,
  legacyAnnotation,
  untoleratedTaint,
  nearMissToleration,
  legacyTaintKey,
  redundantToleration,
  missingTolerations,
  unusedIgnore,
  notChecked,
];

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);

export function findRule(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}

/** A rule's page in Markdown, as `explain`, the editor and the rule reference show it. */
export function rulePage({ id, severity, summary, explanation, example }: Rule, heading = "#"): string {
  const language = example.file.endsWith(".tf") ? "hcl" : "yaml";
  const code = (text: string): string => `\`\`\`${language}\n${text}\`\`\``;
  const parts = [`${heading} ${id}`, `${summary} Default severity: ${severity}.`, explanation];
  const others = Object.entries(example.beside ?? {}).flatMap(([file, text]) => [`With \`${file}\`:`, code(text)]);
  const faulty = example.beside ? `Faulty \`${example.file}\`:` : "Faulty:";
  return `${[...parts, ...others, faulty, code(example.faulty), "Repaired:", code(example.repaired)].join("\n\n")}\n`;
}
