import { describe, expect, test, vi } from "vitest";
import { hoverAt } from "../../server/src/ide/hover";
import { deployment, lines, pod, tolerating } from "../support/manifests";
import type { Files } from "../support/project";
import { named, openAt, pool, POOLS, terraformPod, withCrlf } from "./platform";

async function hover(files: Files) {
  const results = [];
  for (const each of [files, withCrlf(files)]) {
    const { workspace, point, linesOf } = await openAt(each);
    results.push((await hoverAt(workspace, point, 60_000))?.sections.flatMap(linesOf));
  }
  expect(results[1]).toEqual(results[0]);
  return results[0];
}

const ofEntries = (...entries: readonly string[]) => hover({ "a.yaml": tolerating(...entries) });

describe("a toleration", () => {
  test.each([
    ["{‸operator: Exists}", "Tolerates every taint, so no taint keeps the pod off a node."],
    [
      "{‸operator: Exists, effect: NoExecute}",
      "Tolerates every taint with the effect NoExecute, whatever its key and value.",
    ],
    ["{‸key: a}", "Tolerates the taint a, with no value and any effect."],
    [
      "{‸key: a, operator: Gt, value: '5'}",
      "Tolerates the taint a, with a whole number above 5 for its value and any effect.",
    ],
    [
      "{‸key: '${KEY}', operator: Exists}",
      "Tolerates a taint whose key is not known here, with any value and any effect.",
    ],
  ])("%s means", async (entry, sentence) => {
    expect((await ofEntries(`- ${entry}`))?.[0]).toBe(sentence);
  });

  test("lists what it matches, and what it just misses", async () => {
    const other = { "b.yaml": pool("old", "- {key: gpu, value: t4, effect: NoSchedule}") };
    expect(
      await hover({
        ...POOLS,
        ...other,
        "a.yaml": tolerating("- key: gpu # 🚀", "  value: a1‸00", "  effect: NoSchedule"),
      }),
    ).toEqual([
      "Tolerates the taint gpu, with the value a100 and the effect NoSchedule.",
      "Matches 1 taint:",
      "gpu=a100:NoSchedule of NodePool gpu · pools.yaml:8",
      "Does not match, though the key is the same:",
      "gpu=t4:NoSchedule of NodePool old · b.yaml:8",
      "A NoSchedule taint evicts no pod. This entry is no shield against NoExecute, which does.",
    ]);
  });

  test("cuts a long list with a count", async () => {
    const pools = Array.from({ length: 12 }, (_, index) => pool(`p${index}`, "- {key: a, effect: NoSchedule}"));
    const shown = await hover({ "p.yaml": pools.join("---\n"), "a.yaml": tolerating("- key: ‸a") });
    expect(shown).toEqual(expect.arrayContaining(["Matches 12 taints:", "and 5 more"]));
  });

  const timed = (seconds: number, key = "a") =>
    `key: ${key}, operator: Exists, effect: NoExecute, tolerationSeconds: ${seconds}`;
  test.each([
    [[`- {‸${timed(120)}}`], /is evicted after 120 seconds \(2 minutes\)\.$/],
    [[`- {‸${timed(-1)}}`], /is evicted at once\.$/],
    [["- {‸key: a}"], /is never evicted for it\.$/],
    [["- operator: Exists", `- {‸${timed(5)}}`], /is never evicted for it: the first match decides, .* a.yaml:5/],
    [
      [`- {${timed(5)}}`, "- ‸operator: Exists"],
      /never evicted for it\. .* a.yaml:5 matches too, the pod is evicted after 5 seconds/,
    ],
    [[`- {${timed(5, "b")}}`, `- {‸${timed(7)}}`, "- operator: Exists"], /is evicted after 7 seconds\.$/],
  ])("says when the pod is evicted: %j", async (entries, sentence) => {
    expect((await ofEntries(...entries))?.at(-1)).toMatch(sentence);
  });

  test("knows who sets a key, and what a DaemonSet makes of it", async () => {
    const text = deployment(`tolerations: [{‸${timed(5, "node.kubernetes.io/not-ready")}}]`).replace(
      "Deployment",
      "DaemonSet",
    );
    expect((await hover({ "a.yaml": text }))?.slice(1)).toEqual([
      expect.stringMatching(/never evicted: the DaemonSet controller/),
      expect.stringMatching(/not-ready is set by the node controller/),
    ]);
  });

  test("has a section for each turn of a loop", async () => {
    const text = terraformPod(
      'dynamic "toleration" {',
      '  for_each = ["a", "b"]',
      "  content {",
      "    key = toleration.value",
      '    operator = "Ex‸ists"',
      "  }",
      "}",
    );
    expect((await hover({ "main.tf": text }))?.filter((line) => line.startsWith("Tolerates"))).toHaveLength(2);
  });
});

test("a taint says who tolerates it, and how", async () => {
  const workloads = [
    named("all", tolerating("- operator: Exists")),
    named("timed", tolerating("- {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}")),
    named("other", tolerating("- key: gpu")),
    named("open", tolerating("- {key: '${KEY}', operator: Exists}")),
  ];
  expect(
    await hover({ "a.yaml": workloads.join("---\n"), "p.yaml": pool("p", "- {key: ‸spot, effect: NoExecute}") }),
  ).toEqual([
    "spot:NoExecute · Keeps new pods off unless they tolerate it, and evicts the running pods that do not.",
    "Tolerated by 2 of 4 workloads (1 unknown):",
    "Pod timed; it is evicted after 30 seconds · a.yaml:14",
    "Pod all, with an entry for any key · a.yaml:6",
  ]);
});

test("a taint counts the workloads that the grid shows", async () => {
  const [left, broken] = [named("left", tolerating("- operator: Exists")), tolerating("- [")];
  const files = { ".taintlint.yaml": "exclude: [old.yaml]", ".gitignore": "out", "old.yaml": left, "out/a.yaml": left };
  const shown = await hover({ ...files, "a.yaml": broken, "p.yaml": pool("p", "- {key: ‸a, effect: NoSchedule}") });
  expect(shown?.at(-1)).toBe("Tolerated by 0 of 1 workload (1 unknown).");
});

test("a taint does not wait long for the workloads", async () => {
  const { workspace, point, linesOf } = await openAt({ "p.yaml": pool("p", "- {key: ‸a, effect: NoSchedule}") });
  vi.spyOn(workspace.placements, "among").mockReturnValue(new Promise(() => undefined));
  expect((await hoverAt(workspace, point, 1))?.sections.flatMap(linesOf)).toEqual([
    expect.stringMatching(/^a:NoSchedule · Keeps new pods off/),
    expect.stringMatching(/still being read/),
  ]);
});

test.each([
  pod("nodeSelector: {g‸pu: a}", "tolerations: [{key: gpu}]"),
  lines(
    "apiVersion: resource.k8s.io/v1alpha3",
    "kind: DeviceTaintRule",
    "spec:",
    "  taint: {key: ‸gpu, effect: NoSchedule}",
  ),
])("there is none outside the lists about nodes", async (text) => {
  expect(await hover({ ...POOLS, "a.yaml": text })).toBeUndefined();
});
