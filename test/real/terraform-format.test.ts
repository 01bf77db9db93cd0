import { expect, test } from "vitest";
import { Folder } from "../support/folder";
import { Project, type Files } from "../support/project";
import { REPAIRS } from "../terraform/pools/ineffective-inputs";
import { terraform } from "./support/terraform";
import { repairsOf, TERRAFORM_CASES } from "./support/terraform-cases";

const FEWEST_CHECKED = 50;

test("terraform fmt -check passes on every fixed file that passed before", async () => {
  const [before, after] = [new Folder(), new Folder()];
  const edits = new Map<string, string>();
  for (const { name, files } of TERRAFORM_CASES) {
    const results: (readonly [string, Files])[] = [
      ...(await repairsOf(files)).map(({ title, once }) => [title, once] as const),
      ["--unsafe-fixes", (await Project.open(files)).settled("all")],
      ["--add-ignores", (await Project.open(files)).ignored()],
    ];
    for (const [title, result] of results) {
      for (const [file, text] of Object.entries(result)) {
        const extension = /\.(tf|tfvars)$/.exec(file)?.[0];
        if (!extension || text === files[file]) continue;
        const copy = `${edits.size}${extension}`;
        edits.set(copy, `${file} of ${name} after "${title}":\n${text}`);
        before.write(copy, files[file] ?? "");
        after.write(copy, text);
      }
    }
  }

  const excused = await unformattedIn(before);
  const spoilt = (await unformattedIn(after)).filter((copy) => !excused.includes(copy));
  console.log(`Of ${edits.size} edited files, ${excused.length} were not formatted before.`);
  expect(spoilt.map((copy) => edits.get(copy))).toEqual([]);
  expect(edits.size - excused.length, "files checked").toBeGreaterThanOrEqual(FEWEST_CHECKED);
});

test("it passes on the repairs of taints that never arrive", async () => {
  const folder = new Folder(Object.fromEntries(REPAIRS.map(([, , repaired], index) => [`${index}.tf`, repaired])));
  expect((await unformattedIn(folder)).map((copy) => REPAIRS[parseInt(copy)]?.[2])).toEqual([]);
});

async function unformattedIn({ root }: Folder): Promise<string[]> {
  const { status, stdout, stderr } = await terraform(root, ["fmt", "-check"]);
  // 3 says that files differ. A file that does not parse gives 2.
  expect([0, 3], stderr).toContain(status);
  return stdout.split("\n").filter(Boolean);
}
