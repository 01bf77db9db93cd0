import { version } from "../../../../package.json";
import { RULES } from "../../rules";
import { rulePage } from "../../rules/page";
import type { Outcome, Place } from "../outcome";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** SARIF 2.1.0, for code scanning services. */
export function sarif({ findings }: Outcome): string {
  const rules = RULES.map((rule) => ({
    id: rule.id,
    shortDescription: { text: rule.summary },
    help: { text: rule.explanation, markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    relatedLocations: finding.related.map((place, id) => ({
      id,
      ...locationOf(place),
      message: messageOf(place.message),
    })),
  }));
  const run = { tool: { driver: { name: "taintlint", version, rules } }, columnKind: "utf16CodeUnits", results };
  return `${JSON.stringify({ version: "2.1.0", runs: [run] }, undefined, 2)}\n`;
}

/** In a SARIF message, `[text](target)` is a link. */
function messageOf(text: string): object {
  return { text: text.replace(/\[([^\]]*)\]\(/g, "\\[$1\\](") };
}

function locationOf({ file, start, end }: Place): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
      region: { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column },
    },
  };
}
