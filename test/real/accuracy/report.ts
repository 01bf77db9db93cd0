import { LANGUAGES, type Injection } from "./injections";
import type { Outcome } from "./linter";
import type { Ruling } from "./referee";
import type { Repair } from "./repairs";
import { FAULTS } from "./slip";

export interface Trial extends Outcome {
  readonly injection: Injection;
  readonly ruling: Ruling;
  readonly repairs: readonly Repair[];
}

export const isFound = ({ status }: Trial) => status === "found" || status === "syntax";

const isConfirmed = ({ ruling }: Trial) => ruling === "refused" || ruling === "lost";

/** The lines about one trial that are worth a look; with `isVerbose`, about any. */
export function notesOn(trial: Trial, isVerbose: boolean): string[] {
  const { injection, status, detail, ruling, repairs } = trial;
  const isOdd = !isFound(trial) || ruling === "accepted";
  const odd = repairs.filter(({ isLocal, isWorse, isRestored }) => !isLocal || isWorse || (isVerbose && !isRestored));
  if (!isOdd && !isVerbose && odd.length === 0) return [];
  return [
    [ruling === "accepted" ? "no fault" : status, ruling, injection.language, injection.name, detail].join("\t"),
    ...odd.map(({ flag, ruling, isLocal, diff }) => `  ${flag}: ${ruling}, ${isLocal ? "local" : "wide"}\n${diff}`),
  ];
}

export function printTables(all: readonly Trial[]) {
  const faults = all.filter(({ ruling }) => ruling !== "accepted");
  const byCell = (trials: readonly Trial[], test: (trial: Trial) => boolean) => {
    const cell = (some: readonly Trial[]) => `${some.filter(test).length}/${some.length}`;
    const row = (some: readonly Trial[]) => ({
      ...Object.fromEntries(
        FAULTS.map((fault) => [fault, cell(some.filter(({ injection }) => injection.fault === fault))]),
      ),
      all: cell(some),
    });
    const rows = LANGUAGES.map((name) => [name, row(trials.filter(({ injection }) => injection.language === name))]);
    console.table({ ...Object.fromEntries(rows), all: row(trials) });
  };
  const share = (some: readonly Trial[]) =>
    `${some.filter(isFound).length} of ${some.length} (${((100 * some.filter(isFound).length) / some.length).toFixed(1)}%)`;

  console.log(`Found on the right line: ${share(faults)}`);
  console.log(`Of those, reported as a syntax error: ${faults.filter(({ status }) => status === "syntax").length}`);
  byCell(faults, isFound);
  if (all.some(({ ruling }) => ruling !== "undecided")) {
    console.log(`Left out, since the real tool accepts them: ${all.length - faults.length}`);
    console.log(`Found of those that a real tool confirms: ${share(faults.filter(isConfirmed))}`);
    byCell(faults, isConfirmed);
  }
  const repairs = faults.flatMap((trial) => trial.repairs);
  for (const flag of new Set(repairs.map((repair) => repair.flag))) {
    const count = (test: (repair: Repair) => boolean) =>
      repairs.filter((each) => each.flag === flag && test(each)).length;
    console.log(
      `${flag}: ${count(() => true)} changed, ${count(({ isLocal }) => isLocal)} only in the list's lines, ` +
        `${count(({ isRestored }) => isRestored)} back to the original; of the others the real tool accepts ` +
        `${count(({ ruling, isRestored }) => !isRestored && (ruling === "accepted" || ruling === "lost"))}, still refuses ` +
        `${count(({ ruling, isWorse }) => ruling === "refused" && !isWorse)}, and newly refuses ${count(({ isWorse }) => isWorse)}`,
    );
  }
}
