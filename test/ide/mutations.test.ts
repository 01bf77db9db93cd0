import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChanges, type TextChange } from "../../server/src/base/span";
import { completeAt } from "../../server/src/ide/completion/complete";
import { hoverAt } from "../../server/src/ide/hover";
import { lensesIn } from "../../server/src/ide/lenses";
import { referencesAt } from "../../server/src/ide/navigation";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { RenameRefused } from "../../server/src/ide/rename/uses";
import { CASES } from "../support/cases";
import { Project, ROOT } from "../support/project";
import { POOLS } from "./platform";

const KEYS = CASES.flatMap(({ files }) =>
  Object.entries(files).flatMap(([name, text]) =>
    [...text.matchAll(/\bkey"? *[:=] *"?/g)].map(({ 0: lead, index }) => ({
      files,
      name,
      offset: index + lead.length,
    })),
  ),
);
const TYPED = ["", "", "", "\n", "- ", '"', "[", "{", "}", "{{", "é😀"];

test("at any key, whole or mistyped, the features stay in bounds and leave the workspace as it was", async () => {
  const property = fc.asyncProperty(fc.constantFrom(...KEYS), fc.constantFrom(...TYPED), async (key, typed) => {
    const { files, name, offset } = key;
    const text = files[name].slice(0, offset) + typed + files[name].slice(offset);
    const project = await Project.open({ ...POOLS, ...files, [name]: text });
    const [{ workspace }, before] = [project, project.findings()];
    const point = { file: join(ROOT, name), start: offset + typed.length, end: offset + typed.length };
    let changes: TextChange[] = [];
    try {
      const renamable = renamableAt(workspace, point);
      if (renamable) changes = await rename(workspace, renamable, "acme.io/new");
    } catch (error) {
      if (!(error instanceof RenameRefused)) throw error;
    }
    const spans = [
      (await hoverAt(workspace, point))?.at,
      (await completeAt(workspace, point))?.replaces,
      ...(await lensesIn(workspace, point.file)).map(({ at }) => at),
      ...(await referencesAt(workspace, point, true)),
      ...changes,
    ].filter((span) => span !== undefined);
    expect(spans.filter(({ file, start, end }) => start > end || end > workspace.textOf(file).length)).toEqual([]);
    expect(project.findings()).toEqual(before);
    const own = changes.filter(({ file }) => file === point.file);
    expect(applyChanges(text, own).split("\n")).toHaveLength(text.split("\n").length);
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) });
}, 600_000);
