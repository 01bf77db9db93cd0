import { expect, test } from "vitest";
import type { Requests } from "../../server/src/lsp/protocol";
import { Editor, uriOf } from "../support/editor";
import { Folder } from "../support/folder";
import { PLATFORM } from "../support/grid-fixtures";

type Why = Requests["taintlint/why"];

test("a client asks by a cell, a line or a name, and the answer follows the buffer", async () => {
  const folder = new Folder(PLATFORM);
  const editor = await Editor.start([folder.root]);
  const ask = (params: Why["params"]): Promise<Why["result"]> => editor.connection.sendRequest("taintlint/why", params);
  const { grids, places }: Requests["taintlint/placement"]["result"] = await editor.connection.sendRequest(
    "taintlint/placement",
    {},
  );
  const [{ root, cluster, workloads, pools }] = grids;
  for (const { kind, name, namespace, variant, at = -1, cells } of workloads) {
    const { answers } = await ask({ root, cluster, row: { kind, name, namespace, variant }, at: places[at] });
    const verdicts = answers.map((answer) =>
      pools.map(({ name }) => answer.pools.find((pool) => pool.name === name)?.verdict),
    );
    expect(verdicts).toEqual([cells.map(({ verdict }) => verdict)]);
  }

  const web = uriOf(folder.path("apps/web.yaml"));
  const point = { line: 7, character: 0 };
  const onGpu = {
    at: { uri: web, range: { start: point, end: point } },
    pool: { name: "gpu", at: places[pools[1].at ?? -1] },
  };
  const before = await ask(onGpu);
  const [advice] = before.answers[0].advice;
  expect([advice.tolerations.map(({ key }) => key), before.places[advice.at ?? -1].uri]).toEqual([["gpu"], web]);
  editor.open(web, PLATFORM["apps/web.yaml"]);
  editor.type(web, "key: costly, ", "");
  expect((await ask(onGpu)).answers).toMatchObject([{ outcome: "fits", advice: [] }]);

  expect((await ask({ name: "trainer-6d4cf56db6-x7k2p" })).answers).toMatchObject([{ workload: { name: "trainer" } }]);
  expect((await ask({ name: "web", cluster: "other" })).answers).toEqual([]);
  await expect(ask({})).rejects.toThrow("Give a name");
});
