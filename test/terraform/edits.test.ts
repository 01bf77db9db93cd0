// After any edit, a workspace that has followed it gives what a fresh one gives. SEED and MINUTES try other edits.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { attempt, NotChecked } from "../../server/src/base/limits";
import { fileSource } from "../../server/src/base/source";
import type { Span } from "../../server/src/base/span";
import { entriesIn, keySpanOf, listsAround } from "../../server/src/ide/entries";
import { hoverAt } from "../../server/src/ide/hover";
import { lensesIn } from "../../server/src/ide/lenses";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { RenameRefused } from "../../server/src/ide/rename/uses";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { parseHcl } from "../../server/src/lang/hcl/syntax/parse";
import { PATIENCE, rounds } from "../properties/support/runs";
import { Project, ROOT, type Files } from "../support/project";
import { edited, WITH_MODULES } from "./random-edits";

const EDITS_A_CASE = 6;

/** All that a user can see of a file. */
async function shown(project: Project, name: string, key: number) {
  const [{ workspace }, file] = [project, join(ROOT, name)];
  const spans = entriesIn(listsAround(workspace, file)).map(({ entry }) => keySpanOf(entry));
  const span: Span | undefined = spans[key % spans.length];
  const point = span && { ...span, start: span.start + 1, end: span.start + 1 };
  const renamed = async () => {
    const renamable = point && renamableAt(workspace, point);
    return renamable && rename(workspace, renamable, "other");
  };
  const refusal = (error: Error) => (error instanceof RenameRefused ? error.message : Promise.reject(error));
  return {
    spans,
    lenses: await lensesIn(workspace, file),
    hover: point && (await hoverAt(workspace, point, 60_000)),
    renamed: await renamed().catch(refusal),
    pools: (await workspace.placements.clusterAround(file)).pools.map(({ at, name, taintGaps }) => ({
      at,
      name,
      gaps: taintGaps.map((gap) => [gap.reason, gap.at, gap.notChecked?.message]),
    })),
  };
}

beforeAll(() => loadGrammar());

test("findings, fixes, hovers, lenses and renames are those of a fresh workspace", PATIENCE, async () => {
  for await (const dice of rounds()) {
    for (const { name: title, files: original, links } of WITH_MODULES) {
      const project = await Project.open(original, links);
      project.findings();
      const states: Files[] = [original];
      for (let count = 0; count < EDITS_A_CASE; count++) {
        const [files, name] = [states[0], dice.pick(Object.keys(original).filter((each) => each.endsWith(".tf")))];
        const isBroken = attempt(() => parseHcl(fileSource(name, files[name]))) instanceof NotChecked;
        // Half-typed text is mostly mended, as by undoing.
        const base = isBroken && !dice.oneIn(3) ? dice.pick(states)[name] : files[name];
        states.unshift({ ...files, [name]: edited(base, dice) });
        project.disk.set(join(ROOT, name), states[0][name]);
        project.workspace.files.contentChanged([name, ...Object.keys(links)].map((each) => join(ROOT, each)));
        // Two edits may come between two checks.
        if (dice.oneIn(4)) continue;

        const fresh = await Project.open(states[0], links);
        const message = `SEED=${dice.seed}, ${title}, ${name}, the latest first:\n${states.map((each) => each[name]).join("\n----\n")}`;
        await project.workspace.prepare(project.paths);
        expect(project.findings(), message).toEqual(fresh.findings());
        const key = dice.below(100);
        if (dice.oneIn(2)) expect(await shown(project, name, key), message).toEqual(await shown(fresh, name, key));
      }
    }
  }
});
