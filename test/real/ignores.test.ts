import { expect, test } from "vitest";
import { CASES } from "../support/cases";
import { Folder } from "../support/folder";
import { Project, type Files } from "../support/project";
import { placeDependencies } from "./support/charts";
import { helmTemplate } from "./support/helm";
import { releasesIn } from "./support/releases";
import { terraform } from "./support/terraform";
import { mapInParallel } from "./support/tools";

const FEWEST_CHARTS = 15;

test("helm template prints the same bytes after --add-ignores", async () => {
  const printed = (files: Files) => {
    const { root } = new Folder(files);
    placeDependencies(root);
    return Promise.all(releasesIn(root).map(async ({ chart, values }) => (await helmTemplate(chart, values)).output));
  };
  let compared = 0;
  await mapInParallel(
    CASES.filter(({ name, expected }) => name.startsWith("helm/") && expected.length > 0),
    async ({ name, files }) => {
      const ignored = (await Project.open(files)).ignored();
      if (!Object.keys(files).some((file) => /(^|\/)templates\//.test(file) && ignored[file] !== files[file])) return;
      const before = await printed(files);
      expect.soft(await printed(ignored), name).toEqual(before);
      if (before.some((output) => output !== undefined)) compared++;
    },
  );
  expect(compared).toBeGreaterThanOrEqual(FEWEST_CHARTS);
});

test("templatefile gives the same text after --add-ignores", async () => {
  const lines = [
    "tolerations:",
    "%{ if true ~}",
    "  - {key: a, value: 1}",
    "",
    "  - {key: b, value: 2}",
    "%{ endif ~}",
  ];
  const files = {
    "main.tf":
      'resource "helm_release" "a" {\n  chart      = "a"\n  repository = "oci://example.com"\n  values     = [templatefile("a.tftpl", {})]\n}\n',
    "a.tftpl": `${lines.join("\n")}\n`,
  };
  const ignored = (await Project.open(files)).ignored()["a.tftpl"]!;
  expect(ignored.match(/taintlint-ignore/g)).toHaveLength(2);
  const { root } = new Folder({ before: files["a.tftpl"], after: ignored });
  const input = 'templatefile("before", {}) == templatefile("after", {})';
  expect((await terraform(root, ["console"], { input })).stdout).toBe("true\n");
});
