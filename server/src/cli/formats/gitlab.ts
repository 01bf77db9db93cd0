// GitLab's Code Quality report.
import { withoutControls } from "../../base/display";
import type { Outcome } from "../outcome";
import { printableJson } from "../terminal";
import { fingerprintsOf } from "./fingerprints";
import { remarksOf } from "./remarks";

const LEVELS = { error: "critical", warning: "major", info: "info" };

export function gitlab(outcome: Outcome): string {
  const findings = remarksOf(outcome);
  const fingerprints = fingerprintsOf(findings);
  const issues = findings.map(({ message, rule, severity, file, start, end }, index) => ({
    description: withoutControls(message),
    check_name: rule,
    fingerprint: fingerprints[index],
    severity: LEVELS[severity],
    location: { path: file, lines: { begin: start.line, end: end.line } },
  }));
  return printableJson(issues);
}
