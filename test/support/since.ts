// `check --base` between two sets of files in memory.
import { expect } from "vitest";
import type { Span } from "../../server/src/base/span";
import { checkSince } from "../../server/src/lint/since/check-since";
import { nameOf, Project, ROOT, type Files } from "./project";

/** In `edits`, `null` deletes a file. */
export async function since(before: Files, edits: Readonly<Record<string, string | null>>) {
  const after = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null));
  const [old, project] = [new Project(before).fileSystem, new Project(after as Files)];
  const { workspace, fileSystem } = project;
  const answersOf = (disk: typeof old, path: string) =>
    JSON.stringify([disk.read(path), [...new Set(disk.list(path).map(({ name }) => name))].sort()]);
  const differsAt = (path: string) => answersOf(old, path) !== answersOf(fileSystem, path);
  const paths = { files: workspace.filesIn(ROOT), named: new Set<string>(), folders: [ROOT] };
  const placeOf = (span: Span) => `${nameOf(span.file)}:${workspace.rangeOf(span).start.line + 1}`;
  const { report, changes } = await checkSince(workspace, { ...old, differsAt }, paths, placeOf, () => undefined);
  expect([...report.failures, ...report.mistakes]).toEqual([]);
  const findings = [...report.files.values()].flatMap((each) => each.findings);
  const lines = [
    ...findings.map(({ at, rule }) => `${placeOf(at)} ${rule}`).sort(),
    ...changes.map(({ message }) => message),
  ];
  return { findings, changes, lines };
}
