import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { fieldsBelow, isMap } from "../real/support/data";
import { CASES } from "../support/cases";
import { Project, type Files } from "../support/project";
import { dataIn, READERS, readersFor } from "./support/readers";
import { PATIENCE, rounds } from "./support/runs";

const fix = async (files: Files, links: Files) => (await Project.open(files, links)).settled("safe");

const keylessIn = (text: string) =>
  fieldsBelow(dataIn(text))
    .flatMap(([name, list]) => (/tolerations$/i.test(name) && Array.isArray(list) ? list : []))
    .filter((entry) => isMap(entry) && entry.operator === "Exists" && !entry.key).length;

/** The values of an object that have nothing to do with a list, each with its path. */
function restOf(data: unknown, path = ""): string[] {
  if (/tol|tain/i.test(path) || data === null) return [];
  if (typeof data !== "object") return /tol|tain/i.test(String(data)) ? [] : [`${path} ${JSON.stringify(data)}`];
  return Object.entries(data).flatMap(([name, value]) => restOf(value, `${path}/${name.replace("container", "c")}`));
}

function expectNoHarm(before: Files, after: Files, title: string) {
  for (const [name, text] of Object.entries(before).filter(([name]) => after[name] !== before[name])) {
    expect.soft(keylessIn(after[name]), `${title}: ${name} tolerates all`).toBeLessThanOrEqual(keylessIn(text));
    const object = dataIn(text);
    if (!isMap(object) || !/^(Pod|Node|Deployment|\w+Set|\w*Job|NodePool)$/.test(String(object.kind))) continue;
    if (!name.includes("templates/"))
      expect.soft(restOf(dataIn(after[name])), `${title}: ${name}`).toEqual(restOf(object));
  }
}

test("whoever else reads the files of a case gets after --fix what it got before", PATIENCE, async () => {
  /** By kind, how often a reader would have been harmed by the fixes that the case gets without it. */
  const spared = Object.fromEntries(Object.keys(READERS).map((kind) => [kind, 0]));
  let [fixed, fixedDespiteReader] = [0, 0];
  for await (const dice of rounds()) {
    for (const { name, files, links } of CASES) {
      const alone = await fix(files, links);
      expectNoHarm(files, alone, name);
      const isFixed = !isDeepStrictEqual(alone, files);
      fixed += Number(isFixed);

      for (const reader of isFixed ? readersFor(files, dice) : []) {
        const title = `${name} with ${reader.kind}, seed ${dice.seed}`;
        const before = { ...files, ...reader.files };
        const after = await fix(before, { ...links, ...reader.links });
        expect.soft(reader.gets(after), title).toEqual(reader.gets(before));
        expectNoHarm(before, after, title);
        spared[reader.kind] += Number(!isDeepStrictEqual(reader.gets({ ...before, ...alone }), reader.gets(before)));
        fixedDespiteReader += Number(!isDeepStrictEqual(after, before));
      }
    }
  }
  for (const [kind, count] of Object.entries(spared)) expect.soft(count, kind).toBeGreaterThan(0);
  // Calling every fix unsafe would pass all of the above.
  expect(fixed).toBeGreaterThan(125);
  expect(fixedDespiteReader).toBeGreaterThan(10);
});
