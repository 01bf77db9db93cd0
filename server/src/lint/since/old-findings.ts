// Tells the findings that another commit had too from those that are new.
import { groupBy } from "../../base/collections";
import { quote } from "../../base/display";
import { memoizeByText } from "../../base/memoize";
import { pairUp, type PairKey } from "../../base/pairing";
import type { Span } from "../../base/span";
import { shownNameOf } from "../../project/placement/shown-names";
import type { Workspace } from "../../project/workspace";
import type { FullReport } from "../check";
import { isAtLeast, type Finding } from "../finding";
import { withoutOccurrences } from "../occurrences";

/** What a finding is known by, with no position. It is only compared, and never shown. */
export interface Sighting {
  readonly finding: Finding;
  readonly message: string;
  /** The words that it marks. */
  readonly text: string;
  /** The words that name what it is part of. */
  readonly owner: string;
  /** What it blames: its pools in every cluster, or else all that its message quotes. */
  readonly names: readonly string[];
  /** Those that it surely reaches. A cluster with no name is "". */
  readonly clusters: readonly string[];
}

/** Each as its old name and its new one. */
export type Renames = Readonly<Record<"clusters" | "pools", readonly (readonly [string, string])[]>>;

const QUOTED = /"(?:[^"\\]|\\.)*"/g;

/** The workspace must still have the files that the report is of. */
export function sightingsOf(report: FullReport, workspace: Workspace): Sighting[] {
  return [...report.files].flatMap(([file, { findings }]) =>
    findings.map((finding) => {
      const { text, offset } = workspace.passageAt(finding.at);
      const within = { file, start: finding.at.start - offset, end: finding.at.end - offset };
      const message = withoutOccurrences(finding.message);
      const pools = report.reachOf(finding).holdsIn?.flatMap((each) => each.pools ?? []) ?? [];
      return {
        finding,
        message,
        names: (pools.length > 0 ? pools.join() : message).match(QUOTED) ?? [],
        text: wordsOf(text.slice(within.start, within.end)),
        owner: ownerOf(within, text),
        clusters: clustersOf(finding, report, workspace),
      };
    }),
  );
}

/** Each old finding accounts for one of the present, so a second copy of a fault is new. */
export function newAmong(
  before: readonly Sighting[],
  after: readonly Sighting[],
  renames: Renames,
  workspace: Workspace,
): Set<Finding> {
  const ownersIn = memoizeByText((file) => new Set(workspace.textOf(file).split("\n").map(nameIn)), Infinity);
  const clusters = groupBy(renames.clusters, ([old]) => old);
  const pools = groupBy(renames.pools, ([old]) => quote(old));
  const isNoWorse = (old: Sighting, now: Sighting): boolean => {
    const reached = old.clusters.flatMap((name) => clusters.get(name)?.map(([, is]) => is) ?? name);
    const named = [...old.names, ...old.names.flatMap((text) => pools.get(text)?.map(([, is]) => quote(is)) ?? [])];
    return (
      isAtLeast(old.finding.severity, now.finding.severity) &&
      (reached.length === 0 || now.clusters.every((name) => reached.includes(name))) &&
      now.names.every((text) => named.includes(text)) &&
      // Else it was repaired in one object and made anew in another.
      (old.owner === now.owner || !ownersIn(old.finding.at.file).has(old.owner))
    );
  };
  return new Set(pairUp(before, after, KEYS, isNoWorse).added.map(({ finding }) => finding));
}

const by =
  (...parts: readonly ("file" | "message" | "text" | "owner")[]): PairKey<Sighting> =>
  (each) => [each.finding.rule, ...parts.map((part) => (part === "file" ? each.finding.at.file : each[part]))];

const KEYS = [
  by("file", "owner", "text", "message"),
  by("owner", "text", "message"),
  by("file", "owner", "text"),
  by("file", "owner", "message"),
  by("file", "text", "message"),
  by("text", "message"),
  by("owner", "text"),
  by("owner", "message"),
];

/** The name in the `metadata` of a YAML document. Failing that, the last line that is not indented, as a block's first is. */
function ownerOf({ start }: Span, text: string): string {
  const from = text.lastIndexOf("\n---", start) + 1;
  const to = text.indexOf("\n---", start);
  const name = /^metadata:(?:.*\n){0,20}?(.*(?<![\w./-])name:.*)/m.exec(text.slice(from, to < 0 ? undefined : to))?.[1];
  if (name !== undefined) return nameIn(name);
  let line = text.lastIndexOf("\n", start - 1) + 1;
  while (line > from && !/\w/.test(text.charAt(line))) line = line < 2 ? 0 : text.lastIndexOf("\n", line - 2) + 1;
  const end = text.indexOf("\n", line);
  return nameIn(text.slice(line, end < 0 ? undefined : end));
}

/** The value of the line's `name`, or else all of it. JSON may be one long line. */
function nameIn(line: string): string {
  const start = line.trim().slice(0, 200);
  return wordsOf(/(?<![\w./-])name:((?:\{\{.*?\}\}|[^,}])*)/.exec(start)?.[1] ?? start);
}

/** Without what a formatter may change: comments, quotes, brackets, list marks and spacing. */
function wordsOf(text: string): string {
  return text
    .replace(/(^|\s)(#.*|-(?=\s))/g, " ")
    .replace(/[\s"',:=[\]{}]+/g, " ")
    .trim();
}

function clustersOf(finding: Finding, report: FullReport, workspace: Workspace): string[] {
  const { file } = finding.at;
  const scope = workspace.scopes.of(file);
  const { holdsIn, builds } = report.reachOf(finding);
  const fleet = builds.length > 0 || holdsIn ? workspace.placements.fleetFor(file, scope) : undefined;
  if (!fleet) return [];
  if (holdsIn && fleet.clusters().length > 1) return holdsIn.flatMap(({ cluster }) => cluster ?? []);
  const assignments = builds.flatMap((provenance) => (provenance ? fleet.assign(provenance) : []));
  const reached = holdsIn ? fleet.clusters() : assignments.flatMap((each) => (each.isCertain ? each.clusters : []));
  return [...new Set(reached)].map((cluster) => shownNameOf(cluster, scope) ?? "");
}
