// What the fixes make of a fault that is found.
import { createPatch } from "diff";
import { run } from "../support/tools";
import type { Injection } from "./injections";
import type { Linter } from "./linter";
import type { Referee, Ruling } from "./referee";
import { spliced } from "./slip";

export interface Repair {
  readonly flag: "--fix" | "--unsafe-fixes";
  /** Whether it changes only the lines of the faulty list. */
  readonly isLocal: boolean;
  /** Whether the text is again what it was before the fault. */
  readonly isRestored: boolean;
  readonly ruling: Ruling;
  /** A tool refuses the text, and did not before the fix. */
  readonly isWorse: boolean;
  readonly diff: string;
}

/** `before` is the ruling on the fault. */
export async function repairsOf(injection: Injection, before: Ruling, linter: Linter, referee: Referee) {
  const { file, original, start, end, text, sound } = injection;
  const faulty = spliced(original, injection, text);
  const [above, below] = [
    original.slice(0, original.lastIndexOf("\n", start) + 1),
    original.slice(end).replace(/^.*/, ""),
  ];
  const repairs: Repair[] = [];
  for (const flag of ["--fix", "--unsafe-fixes"] as const) {
    const rewrites = linter.fix(injection, flag !== "--fix");
    if (rewrites.size === 0) continue;
    const fixed = rewrites.get(file) ?? faulty;
    const isAlone = [...rewrites.keys()].every((path) => path === file);
    const isRestored = isAlone && fixed === (sound === undefined ? original : spliced(original, injection, sound));
    const isBroken = file.endsWith(".tf") && (await run("terraform", ["fmt", "-"], fixed)).status !== 0;
    const ruling = isRestored
      ? "accepted"
      : isBroken
        ? "refused"
        : isAlone
          ? await referee.rule(injection, fixed)
          : "undecided";
    repairs.push({
      flag,
      isLocal: isAlone && fixed.startsWith(above) && fixed.endsWith(below),
      isRestored,
      ruling,
      isWorse: isBroken || (ruling === "refused" && before !== "refused"),
      diff: createPatch([...rewrites.keys()].join(" "), faulty, fixed, "", "", { context: 1 }),
    });
  }
  return repairs;
}
