// On the cases about stranding, `why` agrees with the grid, and its edits do what it says.
import { expect, test } from "vitest";
import type { Span } from "../../server/src/base/span";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { CASES } from "../support/cases";
import { Project, ROOT } from "../support/project";
import { afterAdvice, reply } from "../support/why";

test("each row of a grid has an answer with its verdicts, whose edits leave nothing to advise", async () => {
  const kinds = new Set<string>();
  for (const { name: title, files } of CASES.filter(({ name }) => name.startsWith("stranding"))) {
    const project = await Project.open(files);
    const { workspace } = project;
    for (const { root, cluster, workloads } of await makeGrids<Span>(workspace, workspace.filesIn(ROOT), (at) => at)) {
      for (const { kind, name, namespace, variant, at, cells } of workloads) {
        const question = { root, cluster, row: { kind, name, namespace, variant } };
        const [answer] = (await reply(project, { ...question, at })).answers;
        const verdictsIn = (all: readonly { verdict: string }[] = []) => all.map(({ verdict }) => verdict).sort();
        expect.soft(answer && verdictsIn(answer.pools), `${title}: ${name}`).toEqual(verdictsIn(cells));
        const advice = answer?.advice ?? [];
        for (const step of advice) kinds.add(step.kind);
        if (advice.length === 0 || advice.some(({ edits }) => edits.length === 0)) continue;
        const after = await reply(await Project.open(afterAdvice(files, advice)), question);
        expect
          .soft(
            after.answers.map((each) => each.advice),
            `${title}: ${name}`,
          )
          .toContainEqual([]);
      }
    }
  }
  expect([...kinds]).toEqual(expect.arrayContaining(["tolerate", "untaint"]));
});
