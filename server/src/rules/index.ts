import { taintDrift } from "./drift/taint-drift";
import { tolerationDrift } from "./drift/toleration-drift";
import { duplicateKey } from "./fields/duplicate-key";
import { misplacedField } from "./fields/misplaced-field";
import { unknownField } from "./fields/unknown-field";
import { notChecked, unusedIgnore } from "./file-rules";
import { daemonsetGap } from "./placement/daemonset-gap";
import { nearMissToleration } from "./placement/near-miss-toleration";
import { untoleratedTaint } from "./placement/untolerated-taint";
import type { Rule } from "./rule";
import { duplicateTaint } from "./taints/duplicate-taint";
import { ineffectiveTaint } from "./taints/ineffective-taint";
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
import { misleadingSeconds } from "./tolerations/misleading-seconds";
import { overbroadToleration } from "./tolerations/overbroad-toleration";
import { redundantToleration } from "./tolerations/redundant-toleration";
import { tolerationType } from "./tolerations/toleration-type";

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
  ineffectiveTaint,
  legacyAnnotation,
  untoleratedTaint,
  nearMissToleration,
  daemonsetGap,
  misleadingSeconds,
  legacyTaintKey,
  redundantToleration,
  overbroadToleration,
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
