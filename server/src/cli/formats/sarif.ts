// SARIF 2.1.0, for code scanning services.
import { version } from "../../../../package.json";
import { withoutControls, withoutLinks } from "../../base/display";
import { RULE_IDS, rulePage, RULES } from "../../rules";
import type { Rule } from "../../rules/rule";
import type { Outcome, Place } from "../outcome";
import { printableJson } from "../terminal";
import { fingerprintsOf } from "./fingerprints";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
const LEVELS = { error: "error", warning: "warning", info: "note" };

/** GitHub's limit for a rule's `fullDescription`. */
const LONGEST_DESCRIPTION = 1024;

export function sarif({ findings, since }: Outcome): string {
  const rules = RULES.map((rule) => ({
    id: rule.id,
    shortDescription: { text: rule.summary },
    fullDescription: { text: descriptionOf(rule) },
    help: { text: rule.explanation, markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  }));
  const fingerprints = fingerprintsOf(findings);
  const results = findings.map((finding, index) => ({
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    relatedLocations: finding.related.map((at, id) => ({ id, ...locationOf(at), message: messageOf(at.message) })),
    partialFingerprints: { primaryLocationLineHash: finding.lineHash(), "taintlint/v1": fingerprints[index] },
  }));
  // A change is no fault, and as a result it would become an alert.
  const notes = since?.changes.map(({ message, at }) => ({
    level: "note",
    message: messageOf(message),
    locations: at ? [locationOf(at)] : [],
  }));
  const invocations = notes && [{ executionSuccessful: true, toolExecutionNotifications: notes }];
  const run = {
    tool: { driver: { name: "taintlint", version, rules } },
    columnKind: "utf16CodeUnits",
    invocations,
    results,
  };
  return printableJson({ $schema: SCHEMA, version: "2.1.0", runs: [run] });
}

/** The summary, and the first paragraph of the explanation if there is room. */
function descriptionOf({ summary, explanation }: Rule): string {
  const both = `${summary} ${explanation.split("\n\n", 1).join("").replaceAll("\n", " ")}`;
  return both.length > LONGEST_DESCRIPTION ? summary : both;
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
