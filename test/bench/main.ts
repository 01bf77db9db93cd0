import { resolve } from "node:path";
import { Option, program } from "commander";
import { raceHelm } from "./charts";
import { raceEditors } from "./race";
import { measureScaling } from "./scaling";
import { timeModuleTyping } from "./terraform";
import { timeTyping } from "./typing";
import { raceValues, timeValuesFiles } from "./values";

const inAll = (measure: (roots: readonly string[]) => Promise<void>) => async (roots: readonly string[]) => {
  if (roots.length === 0) console.log("  Not run: name the checkouts to measure, as docs/speed.md does.");
  else await measure(roots);
};

const inEach = (measure: (root: string) => Promise<void>) =>
  inAll(async (roots) => {
    for (const root of roots) await measure(root);
  });

const PARTS = {
  editor: ["Beside yaml-language-server", raceEditors],
  charts: ["Beside helm lint", inAll(raceHelm)],
  values: ["A chart's values.yaml in the editor, beside one helm lint", inEach(raceValues)],
  overrides: ["Many values files", timeValuesFiles],
  typing: ["From a keystroke to its squiggles, with the whole repository open", inEach(timeTyping)],
  roots: ["The same in a Terraform module that 200 roots call", timeModuleTyping],
  scaling: ["Ten times the input", measureScaling],
} as const;

program
  .name("npm run bench --")
  .argument("[folder...]", "checkouts of chart and Terraform repositories, which are only read")
  .addOption(new Option("--only <part>", "run one part").choices(Object.keys(PARTS)))
  .action(async (folders: string[], { only }: { only?: string }) => {
    for (const [name, [title, measure]] of Object.entries(PARTS)) {
      if (only !== undefined && only !== name) continue;
      console.log(title);
      await measure(folders.map((folder) => resolve(folder)));
    }
  })
  .parseAsync()
  .catch((error: Error) => program.error(error.message, { exitCode: 2 }));
