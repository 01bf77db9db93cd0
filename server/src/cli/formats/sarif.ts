import { version } from "../../../../package.json";
import { withoutControls, withoutLinks } from "../../base/display";
import { rulePage, RULES } from "../../rules";
import type { Outcome, Place } from "../outcome";
import { printableJson } from "../terminal";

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
  return printableJson({ version: "2.1.0", runs: [run] });
}

/** In a SARIF message `{0}` is a placeholder, and so a plain brace is written twice. */
function messageOf(text: string): object {
  return { text: withoutLinks(withoutControls(text)).replace(/[{}]/g, "$&$&") };
}

function locationOf({ file, start, end }: Place): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
      region: { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column },
    },
  };
}
