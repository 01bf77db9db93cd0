// All that the command line and the editor show of a project, for tests that search it.
import { vi } from "vitest";
import type { Span } from "../../server/src/base/span";
import { edit } from "../../server/src/cli/check";
import { printDiff } from "../../server/src/cli/diff";
import { FORMATS } from "../../server/src/cli/formats";
import { outcomeOf, placeOf } from "../../server/src/cli/outcome";
import { WHY_FORMATS } from "../../server/src/cli/why-formats";
import { completeAt } from "../../server/src/ide/completion/complete";
import { hoverAt } from "../../server/src/ide/hover";
import { checkInSlices } from "../../server/src/lint/check";
import { completionItems } from "../../server/src/lsp/language-features";
import { Markup } from "../../server/src/lsp/markup";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { askWhy, type Question } from "../../server/src/project/why/ask";
import { nameOf, ROOT, type Project } from "./project";

async function checked({ workspace }: Project) {
  const files = workspace.filesIn(ROOT);
  const targets = {
    workspace,
    files,
    named: new Set<string>(),
    folders: [ROOT],
    piped: new Map(files.map((file) => [file, { name: nameOf(file), bytes: Buffer.alloc(0) }])),
    standIns: new Map(files.map((file) => [file, nameOf(file)])),
  };
  const report = await checkInSlices(workspace, files, new Set(), false, () => undefined);
  const outcome = outcomeOf(report, targets, ({ fixes }) => fixes.map((fix) => ({ ...fix, safe: false })));
  return { targets, report, outcome };
}

/** What the formats print. */
export const checkedOutcome = async (project: Project) => (await checked(project)).outcome;

/** Each output by its name. The editor is asked after each place that `asked` matches, in the files that git tracks. */
export async function outputsOf(project: Project, asked = /\b(?:key|value)\s*[:=] "?/g) {
  const { targets, report, outcome } = await checked(project);
  const { workspace, files } = targets;
  const diffWith = (options: object) =>
    printed(() => printDiff(edit({ diff: true, ...options }, targets)!, report, targets));

  const points = files.flatMap((file) =>
    [...workspace.textOf(file).matchAll(asked)].map(({ index, 0: { length } }): Span => ({
      file,
      start: index + length,
      end: index + length,
    })),
  );
  const markup = new Markup(workspace, { uriOf: (file) => file }, undefined);
  const [hovers, completions] = [new Array<string>(), new Array<unknown>()];
  for (const point of points) {
    const hover = await hoverAt(workspace, point, 60_000);
    if (hover) hovers.push(markup.print(hover.sections, point.file).value);
    const completion = await completeAt(workspace, point);
    if (completion) completions.push(completionItems(completion, workspace, markup));
  }
  const ask = (question: Question) => askWhy(workspace, files, question, (span) => placeOf(span, targets));
  const [{ answers }, unknown] = [await ask({}), await ask({ name: "?" })];
  return {
    ...(Object.fromEntries(Object.entries(FORMATS).map(([name, format]) => [name, format(outcome)])) as Record<
      keyof typeof FORMATS,
      string
    >),
    fixes: diffWith({ unsafeFixes: true }),
    ignores: diffWith({ addIgnores: true }),
    grid: JSON.stringify(await makeGrids(workspace, files, ({ start }) => start)),
    why: WHY_FORMATS.text(answers, []) + JSON.stringify([answers, unknown.others.names]),
    hover: hovers.join("\n"),
    completion: JSON.stringify(completions),
  };
}

/** The names of the outputs that hold a text, in any letter case. */
export function showing(outputs: Readonly<Record<string, string>>, text: string) {
  return Object.keys(outputs).filter((name) => outputs[name].toLowerCase().includes(text.toLowerCase()));
}

function printed(print: () => void) {
  let text = "";
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((chunk) => Boolean((text += String(chunk)))),
  );
  try {
    print();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return text;
}
