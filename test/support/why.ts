// Asks `why` of a project in memory, and follows its advice.
import { applyChanges, type Span } from "../../server/src/base/span";
import type { Advice } from "../../server/src/placement/why";
import { askWhy, type Question } from "../../server/src/project/why/ask";
import { mapTexts, nameOf, ROOT, type Files, type Project } from "./project";

export function reply({ workspace }: Project, question: Question | string) {
  const asked = typeof question === "string" ? { name: question } : question;
  return askWhy(workspace, workspace.filesIn(ROOT), asked, ({ file, start, end }): Span => ({ file, start, end }));
}

export function afterAdvice(files: Files, advice: readonly Advice<Span>[]): Files {
  const changes = advice.flatMap(({ edits }) => edits.map(({ at, text }) => ({ ...at, text })));
  return mapTexts(files, (text, name) =>
    applyChanges(
      text,
      changes.filter(({ file }) => nameOf(file) === name),
    ),
  );
}
