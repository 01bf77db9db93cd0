import { expect, test } from "vitest";
import { RULES } from "../../server/src/rules";
import { Project } from "../support/project";

test.each(RULES)("the example of $id is true", async ({ id, example: { file, faulty, repaired, beside } }) => {
  const others = beside && { "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n", ...beside };
  const rulesIn = async (text: string) =>
    (await Project.open({ ...others, [file]: text })).findings().map(({ rule }) => rule);
  expect(await rulesIn(faulty)).toEqual([id]);
  expect(await rulesIn(repaired)).toEqual([]);
});
