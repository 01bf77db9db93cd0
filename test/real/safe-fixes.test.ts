import { symlinkSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { readersFor, type Reader } from "../properties/support/readers";
import { Dice, SEED } from "../properties/support/runs";
import { CASES } from "../support/cases";
import { Folder } from "../support/folder";
import { Project, type Files } from "../support/project";
import { fieldsBelow, isMap, parseDocuments } from "./support/data";
import { helmTemplate } from "./support/helm";
import { terraform } from "./support/terraform";
import { mapInParallel, run } from "./support/tools";

const MOST_OF_A_KIND = 6;

/** What the real tool gives the reader. Undefined if it fails. */
async function built({ build, links = {} }: Reader, files: Files) {
  const folder = new Folder(files);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, folder.path(name));
  const path = folder.path(build.folder);
  if (build.tool === "helm") {
    const { output } = await helmTemplate(path, build.values && folder.read(build.values));
    const objects = parseDocuments(output ?? "");
    const witness = objects.find((object) => object?.metadata?.name === "witness");
    const lists = fieldsBelow(objects).filter(([name]) => name === "tolerations");
    // An entry is what it was, whether or not it has become a list of one.
    return output && (witness ?? lists.flatMap(([, list]) => (isMap(list) ? [list] : list)));
  }
  const { status, stdout } =
    build.tool === "kustomize"
      ? await run("kubectl", ["kustomize", path])
      : await terraform(path, ["console"], { input: "jsonencode(local.copy)" });
  return status === 0 ? stdout : undefined;
}

test("Helm, kustomize and Terraform give another reader after --fix what they gave before", async () => {
  const dice = new Dice(SEED);
  const fix = async (files: Files, links?: Files) => (await Project.open(files, links)).settled("safe");
  const sample: { title: string; reader: Reader; before: Files; after: Files; careless: Files }[] = [];
  const taken: Record<string, number> = {};
  const shuffled = CASES.map((each) => ({ ...each, rank: dice.below(1e6) })).sort((a, b) => a.rank - b.rank);
  for (const { name, files, links } of shuffled.filter(({ links }) => Object.keys(links).length === 0)) {
    const readers = readersFor(files, dice).filter(({ kind }) => (taken[kind] ?? 0) < MOST_OF_A_KIND);
    const alone = readers.length > 0 ? await fix(files, links) : files;
    for (const reader of readers) {
      const before = { ...files, ...reader.files };
      const careless = { ...before, ...alone };
      if (isDeepStrictEqual(reader.gets(careless), reader.gets(before))) continue;
      taken[reader.kind] = (taken[reader.kind] ?? 0) + 1;
      const after = await fix(before, reader.links);
      sample.push({ title: `${name} with ${reader.kind}`, reader, before, after, careless });
    }
  }

  const harmed = { helm: 0, kustomize: 0, terraform: 0 };
  await mapInParallel(sample, async ({ title, reader, before, after, careless }) => {
    const given = await built(reader, before);
    // A build that failed has nothing to lose.
    if (given === undefined) return;
    expect.soft(await built(reader, after), title).toEqual(given);
    harmed[reader.build.tool] += Number(!isDeepStrictEqual(await built(reader, careless), given));
  });
  console.log(`Of ${sample.length} readers, the same fixes unverified would have harmed: ${JSON.stringify(harmed)}`);
  for (const [tool, count] of Object.entries(harmed)) expect.soft(count, tool).toBeGreaterThan(2);
});
