import fc from "fast-check";
import { expect, test } from "vitest";
import { Axis } from "../../client/page/axis";
import { Captions } from "../../client/page/captions";
import type { Heading } from "../../server/src/placement/grid";

type Named = Heading<number> & { namespace?: string };

const heading = (name: string | undefined, more: Partial<Named> = {}): Named => ({
  kind: "Job",
  name,
  file: "a.yaml",
  isUnread: false,
  ...more,
});

/** Where a line has room for `room` characters. */
function shown(headings: readonly Named[], room: number) {
  const captions = new Captions(headings);
  return headings.map((each) => captions.of(each, (text) => [...text].length <= room));
}

const titles = (names: readonly string[], room: number) =>
  shown(
    names.map((name) => heading(name)),
    room,
  ).map(({ title }) => title);

const subtitles = (headings: readonly Named[], room: number) => shown(headings, room).map(({ subtitle }) => subtitle);

test("a long name keeps the words that set it apart, wherever they are", () => {
  const names = ["east-small", "west-small", "west-large", "west-large-v2"].map((end) =>
    end.replace(/(\w+)-(.*)/, "nightly-billing-export-$1-customers-$2"),
  );
  expect(titles(names, 22)).toEqual([
    "nightly-billing-…east…",
    "nightly-bil…west…small",
    "nightly-bil…west…large",
    "nightly-…west…large-v2",
  ]);
  expect(titles(names, 60)).toEqual(names);
});

test("a name with no other like it loses its end, and no character is cut in two", () => {
  expect(titles(["observability-gateway", "🚀".repeat(20)], 8)).toEqual(["observa…", `${"🚀".repeat(7)}…`]);
});

test("names that differ in up to three places differ in 16 characters", () => {
  const word = fc.stringMatching(/^[a-z0-9]{1,12}$/);
  const pair = fc.uniqueArray(word, { minLength: 2, maxLength: 2 });
  const between = fc.stringMatching(/^-[a-z-]{0,20}-$/);
  const families = fc.tuple(word, fc.array(fc.tuple(between, pair), { minLength: 1, maxLength: 3 }));
  fc.assert(
    fc.property(families, ([stem, forks]) => {
      const names = forks.reduce(
        (starts, [text, words]) => starts.flatMap((start) => words.map((each) => start + text + each)),
        [stem],
      );
      const short = titles(names, 16);
      expect(new Set(short).size).toBe(names.length);
      expect(short.filter((title) => title.length > 16)).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the second line tells apart those of one name by variant, namespace, file or number", () => {
  const both = (one: Partial<Named>, other: Partial<Named>) =>
    subtitles([heading("web", one), heading("web", other)], 18);
  expect(both({ variant: "overlays/eu/prod" }, { variant: "overlays/eu/test" })).toEqual([
    "overlays/eu/prod …",
    "overlays/eu/test …",
  ]);
  expect(both({ namespace: "shop" }, { namespace: "blog" })).toEqual(["shop · Job · …", "blog · Job · …"]);
  expect(both({ file: "teams/red/apps/deployment.yaml" }, { file: "teams/blue/apps/deployment.yaml" })).toEqual([
    "Job · …red…",
    "Job · …blue…",
  ]);
  expect(both({ namespace: "shop" }, { namespace: "shop" })).toEqual(["Job #1 · a.yaml", "Job #2 · a.yaml"]);
});

test("a path loses whole names, and one with no name of its own goes by its file", () => {
  const file = "clusters/east/monitoring/values.yaml";
  expect(shown([heading("web", { file }), heading(undefined, { file: "charts/a.yaml" })], 30)).toEqual([
    { title: "web", subtitle: "Job · …/monitoring/values.yaml" },
    { title: "charts/a.yaml", subtitle: "Job · (name unknown)" },
  ]);
});

test("names that differ only by a control character are told apart, and it is not shown", () => {
  expect(shown([heading("a\u202Eb"), heading("a\u001Bb")], 40)).toEqual([
    { title: "a\uFFFDb", subtitle: "Job #1 · a.yaml" },
    { title: "a\uFFFDb", subtitle: "Job #2 · a.yaml" },
  ]);
});

test.each([
  ["WEB", [0, 1]],
  ["billing/cron.yaml", [2]],
  ["shop", [1]],
  [" eu  web ", [0]],
  ["web cron", []],
  ["", [0, 1, 2]],
])("the filter %j goes by name, variant, namespace and file", (filter, expected) => {
  const axis = new Axis<Named>();
  const all = [
    heading("web", { variant: "eu" }),
    heading("web", { namespace: "shop" }),
    heading(undefined, { file: "billing/cron.yaml" }),
  ];
  axis.update(all, filter);
  expect(axis.lines.map(({ index }) => index)).toEqual(expected);
});
