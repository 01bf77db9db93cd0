import { expect, test } from "vitest";
import { CASES } from "../support/cases";
import { Folder } from "../support/folder";
import { placeDependencies } from "./support/charts";
import { compareLists } from "./support/compare";
import { Evaluator } from "./support/engine";
import { helmTemplate } from "./support/helm";
import { releasesIn, SUPPLIED } from "./support/releases";
import { mapInParallel } from "./support/tools";

const FEWEST_KNOWN_LISTS = 90;

const chartCases = CASES.filter(({ files }) => Object.keys(files).some((name) => name.endsWith("Chart.yaml")));

test("each list that we compute for a chart case is the one that Helm prints", async () => {
  const releases = chartCases.flatMap(({ name, files, expected }) => {
    const { root } = new Folder(files);
    const lacking = placeDependencies(root);
    const mayFail = expected.length > 0 || lacking.length > 0;
    return releasesIn(root).map((release) => ({ ...release, root, mayFail, title: `${name} with ${release.given}` }));
  });

  const total = { rendered: 0, compared: 0, fullyKnown: 0 };
  await mapInParallel(releases, async ({ root, chart, given, values, mayFail, title }) => {
    const { output, failure } = await helmTemplate(chart, values);
    if (output === undefined) {
      // A sound chart may want another form than the list of entries that we supply.
      expect.soft(mayFail || given === SUPPLIED, `${title} is sound, yet Helm says: ${failure}`).toBe(true);
      return;
    }
    const evaluator = new Evaluator(root);
    const quick = compareLists(evaluator.renderedLists(chart, values, false), output);
    const { compared, fullyKnown, differences, unseen } = compareLists(
      evaluator.renderedLists(chart, values, true),
      output,
    );
    expect.soft([...quick.differences, ...differences], title).toEqual([]);
    expect.soft(unseen, `${title}: lists that Helm prints and we do not see`).toEqual([]);
    total.rendered++;
    total.compared += compared;
    total.fullyKnown += fullyKnown;
  });

  console.log(
    `Helm rendered ${total.rendered} of ${releases.length} releases of ${chartCases.length} cases.`,
    `${total.compared} lists were compared, ${total.fullyKnown} of them fully known.`,
  );
  expect(total.fullyKnown).toBeGreaterThanOrEqual(FEWEST_KNOWN_LISTS);
});
