import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { Position, window } from "vscode";
import { daemonSet, documents, MARKUP, nodePool, workload } from "../../support/grid-fixtures";
import { open, run } from "./editor";
import { expectRows, expectSelected, grid, press, show, square } from "./view";
import { page, webview } from "./window";

const long = (word: string) => `nightly-billing-export-for-the-${word}-customers-of-every-region`;

/** Only staging, which is not the first cluster, taints the pool. */
const FILES = {
  ".taintlint.yaml": "clusters: {prod: {paths: [apps, prod]}, staging: {paths: [apps, staging]}}",
  "prod/pools.yaml": documents([nodePool("general"), nodePool("gpu")]),
  "staging/pools.yaml": documents([nodePool("general"), nodePool("gpu", "gpu")]),
  "apps/agent.yaml": daemonSet("agent"),
  "apps/exports.yaml": documents([workload(long("large")), workload(long("small"))]),
  "apps/ml/trainer.yaml": workload(MARKUP, "nodeSelector: {team: gpu}"),
  "apps/sandbox.yaml": workload("sandbox", "runtimeClassName: elsewhere"),
};

const TAINT = '{key: gpu, value: "yes", effect: NoSchedule}';

const attention = () => webview().getByRole("region", { name: "Needs attention" });
const why = () => webview().getByRole("region", { name: "Why" });

describe("what needs attention", () => {
  it("comes first, with names that can be told apart, and why answers from a square and from a lens", async () => {
    const file = await show(FILES, "apps/ml/trainer.yaml");
    const picker = webview().getByLabel("Cluster");
    await attention().getByText("is kept off gpu by gpu=yes:NoSchedule.").waitFor();
    assert.equal(await picker.inputValue(), "staging");
    assert.deepEqual(await picker.locator("option").allTextContents(), [
      "prod: 1 gap",
      "✕ staging: 1 stranded workload, 1 pool without an agent, 1 gap",
    ]);
    await attention().getByText("1 gap").press("Enter");
    await attention().getByText("Add its manifest").waitFor();
    assert.deepEqual(await attention().getByRole("link").allTextContents(), [
      MARKUP,
      "gpu",
      "agent",
      "apps/sandbox.yaml",
    ]);

    const titles = await grid()
      .locator(".workload .title", { hasText: "nightly" })
      .evaluateAll((all) => all.map((each) => (each.scrollWidth > each.clientWidth ? "cut off" : each.textContent)));
    assert.match(titles.join(" "), /^nightly\S*…large… nightly\S*…small…$/);
    await grid()
      .getByRole("rowheader", { name: long("small") })
      .waitFor();

    await webview().getByLabel("Filter workloads").fill("apps/agent.yaml");
    await expectRows("Workload|general|gpu", "!agent|✓fits|✕blocked");
    await press("Enter", "End", "w");
    await why().getByText("DaemonSet agent in staging").waitFor();
    await why().locator("pre", { hasText: "key: gpu" }).waitFor();
    await press("Escape");
    await webview().locator("#grid:focus").waitFor();
    assert.ok(await why().isHidden());

    // VS Code asks for no lenses if an editor has lost the focus as soon as it was opened.
    await run("workbench.action.focusFirstEditorGroup");
    await page.locator(".codelens-decoration a", { hasText: "why?" }).click();
    const staging = why()
      .getByRole("article")
      .filter({ hasText: `${MARKUP} in staging` });
    await staging.getByText("0/2 pools are available").waitFor();
    await square(1, 2).getByText("blocked").waitFor();
    assert.equal(await webview().locator("img").count(), 0);
    await window.visibleTextEditors[0].edit((edit) => edit.insert(new Position(0, 0), "# One.\n# Two.\n"));
    await staging.getByRole("link", { name: "ml/trainer.yaml:4" }).waitFor();
    await staging.getByRole("link", { name: "staging/pools.yaml:18" }).click();
    await expectSelected(file("staging/pools.yaml"), TAINT);

    // The cursor is on the first line, which says nothing of placement.
    await open(file("apps/sandbox.yaml"));
    await run("taintlint.why");
    await why().getByRole("heading", { name: "Deployment sandbox in staging" }).waitFor();
    await grid().getByRole("rowheader", { name: "sandbox" }).waitFor();
  });
});
