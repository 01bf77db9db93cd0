// After any edit, a workspace that has followed it gives what a fresh one gives. SEED and MINUTES try other edits.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { attempt, NotChecked } from "../../server/src/base/limits";
import { fileSource } from "../../server/src/base/source";
import type { Span } from "../../server/src/base/span";
import { entriesIn, keySpanOf, listsAround } from "../../server/src/ide/entries";
import { hoverAt } from "../../server/src/ide/hover";
import { lensesIn } from "../../server/src/ide/lenses";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { RenameRefused } from "../../server/src/ide/rename/uses";
import type { HclFile, HclNode } from "../../server/src/lang/hcl/syntax/ast";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { parseHcl } from "../../server/src/lang/hcl/syntax/parse";
import { reparseHcl } from "../../server/src/lang/hcl/syntax/reparse";
import { childrenOf } from "../../server/src/lang/hcl/syntax/walk";
import { times } from "../bench/shapes";
import { generateHcl } from "../properties/support/hcl-generator";
import { PATIENCE, rounds, type Dice } from "../properties/support/runs";
import { CASES } from "../support/cases";
import { Project, ROOT, type Files } from "../support/project";

const EDITS_A_CASE = 6;
const WITH_MODULES = CASES.filter(({ files }) => Object.keys(files).some((name) => name.endsWith(".tf")));

const LINES = [
  ...["# A note.", "", "/* a\nb */", 'description = "More."', "extra = 1", "x =", "x = [", "}", "x = <<E", "/*"],
  ...[
    'variable "extra" {\n  default = "a"\n}',
    'variable "more_tolerations" {\n  type = list(any)\n  default = {key = "a"}\n}',
  ],
  ...['resource "aws_s3_bucket" "extra" {\n  bucket = "a"\n}', 'resource "acme_node_pool" "extra" {}'],
  ...[
    'resource "aws_instance" "extra" {\n  user_data = "--register-with-taints=a"\n}',
    'resource "aws_eks_cluster" "a" {}',
  ],
  "# taintlint-ignore",
];

function edited(text: string, dice: Dice): string {
  const at = (pattern: RegExp) => dice.pick([...text.matchAll(pattern)])?.index ?? 0;
  const spliced = (start: number, length: number, added: string) =>
    text.slice(0, start) + added + text.slice(start + length);
  const found = (pattern: RegExp) => text.match(pattern) ?? [""];
  const block = dice.pick(found(/^\w.*\{\n[^]*?^\}\n/gm));
  const reference = dice.pick(found(/\b(var|local)\.\w+/g)) || "var.a";
  return dice.pick([
    () => spliced(at(/^/gm), 0, dice.pick(["# A note.\n", "\n", "  "])),
    () => spliced(at(/^/gm), 0, `${dice.pick(LINES)}\n`),
    () => spliced(at(/^\w|$(?!\n)/gm), 0, `${dice.pick(LINES)}\n`),
    () => spliced(at(/(?<=[=,([{] ?)|$/gm), 0, dice.pick([" ", " /* a */ ", " # a\n", "\n"])),
    () => spliced(at(/(?<=")\w|$(?!\n)/gm), 0, "a"),
    () => spliced(dice.below(text.length + 1), dice.below(3), dice.pick(["", "a", '"', "#", "{", "1"])),
    () => text.replace(dice.pick(found(/^ +\w+ += .*\n/gm)), ""),
    () => `${dice.oneIn(2) ? text : text.replace(block, "")}\n${dice.oneIn(3) ? "" : block}`,
    () => `output "extra_${dice.below(3)}" {\n  value = ${reference}\n}\n${text}`,
    () => `locals {\n  extra_${dice.below(3)} = ${reference}\n}\n${text}`,
  ])();
}

/** All that a user can see of a file. */
async function shown(project: Project, name: string, key: number) {
  const [{ workspace }, file] = [project, join(ROOT, name)];
  const spans = entriesIn(listsAround(workspace, file)).map(({ entry }) => keySpanOf(entry));
  const span: Span | undefined = spans[key % spans.length];
  const point = span && { ...span, start: span.start + 1, end: span.start + 1 };
  const renamed = async () => {
    const renamable = point && renamableAt(workspace, point);
    return renamable && rename(workspace, renamable, "other");
  };
  const refusal = (error: Error) => (error instanceof RenameRefused ? error.message : Promise.reject(error));
  return {
    spans,
    lenses: await lensesIn(workspace, file),
    hover: point && (await hoverAt(workspace, point, 60_000)),
    renamed: await renamed().catch(refusal),
    pools: (await workspace.placements.clusterAround(file)).pools.map(({ at, name, taintGaps }) => ({
      at,
      name,
      gaps: taintGaps.map((gap) => [gap.reason, gap.at, gap.notChecked?.message]),
    })),
  };
}

beforeAll(() => loadGrammar());

test("findings, fixes, hovers, lenses and renames are those of a fresh workspace", PATIENCE, async () => {
  for await (const dice of rounds()) {
    for (const { name: title, files: original, links } of WITH_MODULES) {
      const project = await Project.open(original, links);
      project.findings();
      const states: Files[] = [original];
      for (let count = 0; count < EDITS_A_CASE; count++) {
        const [files, name] = [states[0], dice.pick(Object.keys(original).filter((each) => each.endsWith(".tf")))];
        const isBroken = attempt(() => parseHcl(fileSource(name, files[name]))) instanceof NotChecked;
        // Half-typed text is mostly mended, as by undoing.
        const base = isBroken && !dice.oneIn(3) ? dice.pick(states)[name] : files[name];
        states.unshift({ ...files, [name]: edited(base, dice) });
        project.disk.set(join(ROOT, name), states[0][name]);
        project.workspace.files.contentChanged([name, ...Object.keys(links)].map((each) => join(ROOT, each)));
        // Two edits may come between two checks.
        if (dice.oneIn(4)) continue;

        const fresh = await Project.open(states[0], links);
        const message = `SEED=${dice.seed}, ${title}, ${name}, the latest first:\n${states.map((each) => each[name]).join("\n----\n")}`;
        await project.workspace.prepare(project.paths);
        expect(project.findings(), message).toEqual(fresh.findings());
        const key = dice.below(100);
        if (dice.oneIn(2)) expect(await shown(project, name, key), message).toEqual(await shown(fresh, name, key));
      }
    }
  }
});

function shapeOf(file: HclFile | NotChecked): unknown {
  if (file instanceof NotChecked) return [file.message, file.at];
  const ofNode = (node: HclNode): unknown => [
    node.file === file,
    Object.entries(node).filter(
      ([name, part]) => name === "labels" || (typeof part !== "object" && name !== "distance"),
    ),
    childrenOf(node).map(ofNode),
  ];
  return [file.comments, file.items.map(ofNode)];
}

test("a file that is parsed from its earlier tree has the tree, or the error, of a whole parse", PATIENCE, async () => {
  const written = WITH_MODULES.flatMap(({ files }) => Object.entries(files).filter(([name]) => name.endsWith(".tf")));
  for await (const dice of rounds()) {
    for (let count = 0; count < 400; count++) {
      const text = count % 2 ? generateHcl(dice).text : times(4, () => `${dice.pick(written)[1]}\n`);
      let tree = attempt(() => parseHcl(fileSource("a.tf", text)));
      for (let edits = 0; edits < 8 && !(tree instanceof NotChecked); edits++) {
        const [earlier, source] = [tree, fileSource("a.tf", edited(tree.source.text, dice))];
        const parsed = attempt(() => reparseHcl(source, earlier));
        const message = `SEED=${dice.seed}: ${JSON.stringify([earlier.source.text, source.text])}`;
        expect(shapeOf(parsed), message).toEqual(shapeOf(attempt(() => parseHcl(source))));
        if (!(parsed instanceof NotChecked)) tree = parsed;
      }
    }
  }
});
