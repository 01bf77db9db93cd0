import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { window } from "vscode";
import { documents, MARKUP, nodePool, PLATFORM, workload } from "../../support/grid-fixtures";
import { replace, run } from "./editor";
import { eventually } from "./eventually";
import { expectActive, expectRows, expectSelected, grid, press, show, square } from "./view";
import { inThemes, page, screenshot, webview } from "./window";

const ROWS = ["Workload|general|gpu", "batch|?unknown|?unknown", "trainer|–not selected|✓fits", "web|✓fits|✕blocked"];

describe("the placement view", () => {
  it("opens the source of what is clicked, and follows edits and a restart", async () => {
    const file = await show(PLATFORM, "apps/web.yaml");
    await expectRows(...ROWS);
    await square(3, 2).getByText("gpu=yes:NoSchedule").click();
    await expectSelected(file("pools/gpu.yaml"), '{key: gpu, value: "yes", effect: NoSchedule}');
    await eventually(() => assert.equal(window.activeTextEditor?.viewColumn, 1));

    await replace("NoSchedule", "PreferNoSchedule");
    await expectRows(...ROWS.slice(0, 3), "web|✓fits|✓fits");
    await run("taintlint.restart");
    await replace("PreferNoSchedule", "NoExecute");
    await square(3, 2).getByText("gpu=yes:NoExecute").waitFor();
    assert.ok(await webview().getByRole("alert").isHidden());

    await screenshot("placement-beside");
    await square(2, 0).click();
    await expectSelected(file("apps/trainer.yaml"), "kind");
    await square(0, 1).click();
    await expectSelected(file("pools/general.yaml"), '"general"');
  });

  it("works from the keyboard, and filters by a name that is typed or comes from a code lens", async () => {
    const file = await show(PLATFORM, "apps/web.yaml");
    await expectRows(...ROWS);
    await webview().locator("#grid:focus").waitFor();
    await press("ArrowDown", "End", "Home");
    await expectActive(2, 0);
    await press("End", "ArrowLeft");
    await expectActive(2, 1);
    await press("Space");
    await expectSelected(file("apps/trainer.yaml"), "team: gpu");

    await press("/", "W", "e");
    await expectRows(ROWS[0], ROWS[3]);
    await press("Tab", "g", "x");
    await webview().getByText('No pool has "gx" in its name or file.').waitFor();
    await press("Backspace", "p");
    await expectRows("Workload|gpu", "web|✕blocked");
    await press("ArrowDown", "Enter");
    await expectSelected(file("pools/gpu.yaml"), '{key: gpu, value: "yes", effect: NoSchedule}');

    await page.locator(".codelens-decoration a", { hasText: "tolerated by" }).click();
    await expectRows("Workload|gpu", "batch|?unknown", "trainer|✓fits", "web|✕blocked");
  });

  it("offers each cluster, and leads from an unknown square to its gap", async () => {
    const settings = "clusters: {prod: {paths: [apps, pools]}, staging: {paths: [apps, staging]}}";
    const files = { ...PLATFORM, ".taintlint.yaml": settings, "staging/pool.yaml": nodePool("small") };
    const file = await show(files, "apps/web.yaml");
    await expectRows(...ROWS);
    await webview().getByText("Add its manifest").waitFor();
    await webview().getByRole("link", { name: "apps/batch.yaml" }).click();
    await expectSelected(file("apps/batch.yaml"), "elsewhere");
    await screenshot("placement-gap");
    await webview().getByLabel("Cluster").selectOption("staging");
    await expectRows("Workload|small", "batch|?unknown", "trainer|–not selected", "web|✓fits");
  });

  it("keeps names as text, says what is missing, and offers each scope", async () => {
    const other = { "other/.taintlint.yaml": "", "other/a.yaml": workload("alone") };
    const file = await show({ "a.yaml": documents([nodePool(MARKUP), workload(MARKUP)]), ...other }, "a.yaml");
    for (const role of ["columnheader", "rowheader"] as const)
      await grid().getByRole(role, { name: MARKUP }).getByText('<img src="x"').waitFor();
    await square(1, 1).getByText("fits").waitFor();
    assert.equal(await webview().locator("img").count(), 0);
    await assert.rejects(
      grid().evaluate((element) => (element.innerHTML = "<b></b>")),
      /TrustedHTML/,
    );
    await webview().getByLabel("Scope").selectOption(file("other").fsPath);
    await webview()
      .getByText(/No pools were found in .*other\./)
      .waitFor();
    await screenshot("placement-empty");
  });

  it("keeps its headings, scroll, focus and filter with 500 workloads and 50 pools", async () => {
    const pools = Array.from({ length: 50 }, (_, n) => nodePool(`pool-${n}`, ...["dedicated", "spot"].slice(0, n % 3)));
    const specs = [
      [],
      ["tolerations: [{key: dedicated, operator: Exists}]"],
      ["nodeSelector: {team: pool-48}"],
      ["runtimeClassName: x"],
    ];
    const apps = Array.from({ length: 500 }, (_, n) => [`apps/app-${n}.yaml`, workload(`app-${n}`, ...specs[n % 4])]);
    await show({ "pools.yaml": documents(pools), ...Object.fromEntries(apps) }, "pools.yaml", "app");
    await webview().getByText("500 workloads, 50 pools").waitFor();
    await webview().locator("#grid:focus").waitFor();
    await press("Control+End", "ArrowUp", "ArrowUp", "ArrowUp");
    await expectActive(497, 50);
    await square(497, 50).getByText("blocked").waitFor();
    assert.ok((await webview().getByRole("row").count()) < 50);
    const [whole, heading, name] = await Promise.all(
      [grid(), square(0, 50), square(497, 0)].map((each) => each.boundingBox()),
    );
    assert.deepEqual([heading?.y, name?.x], [whole?.y, whole?.x]);

    const state = () =>
      grid().evaluate((element) => [element.scrollLeft, element.scrollTop, element === document.activeElement]);
    const before = await state();
    const editor = window.visibleTextEditors[0];
    const taint = editor.document.lineAt(editor.document.lineCount - 2);
    await editor.edit((edit) => edit.replace(taint.range, taint.text.replace("NoSchedule", "PreferNoSchedule")));
    await square(497, 50).getByText("fits").waitFor();
    assert.deepEqual(await state(), before);
    await expectActive(497, 50);
    assert.equal(await webview().getByLabel("Filter workloads").inputValue(), "app");

    await press("/", "End", "x");
    await grid().waitFor({ state: "hidden" });
    await press("Backspace");
    await grid().focus();
    assert.deepEqual(await state(), before);

    await run("workbench.action.toggleMaximizeEditorGroup");
    try {
      await inThemes(["light", "dark", "high-contrast", "high-contrast-light"], async (name) => {
        await webview().locator(`body[data-vscode-theme-kind="vscode-${name}"]`).waitFor();
        await screenshot(`placement-${name}`);
      });
    } finally {
      await run("workbench.action.toggleMaximizeEditorGroup");
    }
  });
});
