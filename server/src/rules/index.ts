import { duplicateKey } from "./duplicate-key";
import { duplicateTaint } from "./duplicate-taint";
import { notChecked, unusedIgnore } from "./file-rules";
import { guardMismatch } from "./guard-mismatch";
import { invalidTaint } from "./invalid-taint";
import { invalidToleration } from "./invalid-toleration";
import { legacyAnnotation } from "./legacy-annotation";
import { legacyTaintKey } from "./legacy-taint-key";
import { misplacedField } from "./misplaced-field";
import { missingTolerations } from "./missing-tolerations";
import { nearMissToleration } from "./near-miss-toleration";
import { redundantToleration } from "./redundant-toleration";
import type { Rule } from "./rule";
import { sameKeyTaint } from "./same-key-taint";
import { taintDrift } from "./taint-drift";
import { taintType } from "./taint-type";
import { templateIndent } from "./template-indent";
import { tolerationDrift } from "./toleration-drift";
import { tolerationType } from "./toleration-type";
import { unknownField } from "./unknown-field";
import { untoleratedTaint } from "./untolerated-taint";
import { unusedValue } from "./unused-value";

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
