import { resolve } from "node:path";
import { program } from "commander";
import { startControlPlane } from "../support/control-plane";
import { pluginFolders } from "../support/providers";
import { requireTools } from "../support/tools";
import { injectionsIn, sampleOf } from "./injections";
import { Linter } from "./linter";
import { Referee } from "./referee";
import { repairsOf } from "./repairs";
import { notesOn, printTables, type Trial } from "./report";
import { spliced } from "./slip";

interface Options {
  readonly count: number;
  readonly seed: string;
  readonly confirm?: boolean;
  readonly fix?: boolean;
  readonly verbose?: boolean;
}

program
  .name("npm run measure:faults --")
  .argument("<folder...>", "repositories, which are only read")
  .option("--count <count>", "how many faults are injected", Number, 600)
  .option("--seed <seed>", "decides which they are", "1")
  .option("--confirm", "ask Helm, Terraform and an API server on loopback about each")
  .option("--fix", "also repair each, and ask them about the result")
  .option("--verbose", "list every fault and fix, not only those that are worth a look")
  .action(async (folders: string[], options: Options) => {
    const trials = await measure(
      folders.map((folder) => resolve(folder)),
      options,
    );
    printTables(trials);
    if (trials.some(({ repairs }) => repairs.some(({ isWorse }) => isWorse))) process.exitCode = 1;
  })
  .parseAsync()
  .catch((error: Error) =>
    program.error(error.cause ? `${error.message} ${error.cause}` : error.message, { exitCode: 2 }),
  );

async function measure(roots: readonly string[], { count, seed, fix, confirm = fix, verbose = false }: Options) {
  const all = roots.flatMap(injectionsIn);
  const sample = sampleOf(all, count, seed);
  if (sample.length === 0) throw new Error("No list was found to put a fault in.");
  console.log(`${sample.length} of ${all.length} possible faults, by seed ${seed}`);
  if (confirm) {
    requireTools("helm", "terraform");
    pluginFolders();
  }
  const plane = confirm ? await startControlPlane() : undefined;
  const trials: Trial[] = [];
  try {
    for (const root of roots) {
      const [linter, referee] = [new Linter(root), plane && new Referee(root, plane.cluster)];
      for (const injection of sample.filter((each) => each.root === root)) {
        const outcome = await linter.judge(injection);
        const ruling =
          (await referee?.rule(injection, spliced(injection.original, injection, injection.text))) ?? "undecided";
        const isFixed = fix && referee && outcome.status === "found";
        const repairs = isFixed ? await repairsOf(injection, ruling, linter, referee) : [];
        const trial = { ...outcome, injection, ruling, repairs };
        for (const note of notesOn(trial, verbose)) console.log(note);
        trials.push(trial);
      }
    }
  } finally {
    await plane?.stop();
  }
  return trials;
}
