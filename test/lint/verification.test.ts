import { expect, onTestFinished, test, vi } from "vitest";
import { dataObject } from "../../server/src/builds/build";
import { manifestFinder } from "../../server/src/builds/manifest/manifest";
import { tainted } from "../support/manifests";
import { Project } from "../support/project";

const TAINT = "- {key: a, effect: NoSchedule}";

const fixesOf = async () => {
  const project = await Project.open({ "a.yaml": tainted(TAINT, TAINT) });
  return project.verifiedFindings().flatMap(({ fixes }) => fixes);
};

test("a part of an object that is worked out on request is read before the fix is tried", async () => {
  expect(await fixesOf()).toMatchObject([{ applicability: "automatic", safe: true }]);

  // One more build reads the file's whole text, but only when it is asked for it.
  const buildsOf = manifestFinder.buildsOf.bind(manifestFinder);
  const spy = vi.spyOn(manifestFinder, "buildsOf").mockImplementation((file, project) => {
    const opaque = () => project.read(file)?.text ?? "";
    const objects = [dataObject("checksum", undefined, { receiver: "cluster", opaque })];
    return [...(buildsOf(file, project) ?? []), { id: "checksum", evaluate: () => ({ objects }) }];
  });
  onTestFinished(() => spy.mockRestore());
  expect(await fixesOf()).toMatchObject([{ applicability: "automatic", safe: false }]);
});
