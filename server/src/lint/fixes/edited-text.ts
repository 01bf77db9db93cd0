import { groupBy } from "../../base/collections";
import { indexAt } from "../../base/lines";
import { applyChanges, contains, overlap, type Range, type Span, type TextChange } from "../../base/span";
import { linkedNamesOf, type Workspace } from "../../project/workspace";
import type { Leaf } from "./flatten";

/** A change, and where its text ends up. */
interface Replacement {
  readonly old: Range;
  readonly now: Range;
  readonly text: string;
}

interface EditedFile {
  readonly before: string;
  readonly after: string;
  /** In the order of the text, with their starts before and after. */
  readonly replacements: readonly Replacement[];
  readonly oldStarts: readonly number[];
  readonly newStarts: readonly number[];
}

/** The runs of letters and digits, which stay the same however a key, value or effect is quoted or joined. */
export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Tells what some changes rewrite from what they leave alone. Make it before they are applied. */
export class EditedText {
  /** Each file with its new text. */
  readonly results = new Map<string, string>();
  /** Under each name that links give a file. */
  private readonly files = new Map<string, EditedFile>();

  constructor(
    changes: readonly TextChange[],
    private readonly workspace: Workspace,
  ) {
    for (const [file, own] of groupBy(changes, (change) => change.file)) {
      const edited = editedFile(workspace.textOf(file), own);
      this.results.set(file, edited.after);
      for (const name of linkedNamesOf(file, workspace)) this.files.set(name, edited);
    }
  }

  /** Whether a place in the new text lies within what one change has written. */
  wrote(span: Span): boolean {
    const edited = this.files.get(span.file);
    const replacement = edited?.replacements[indexAt(edited.newStarts, span.start)];
    if (!edited || !replacement || !contains({ ...replacement.now, file: span.file }, span)) return false;
    // Text that has only moved takes its faults along.
    const isWhole = span.start === replacement.now.start && span.end === replacement.now.end;
    const old = edited.before.slice(replacement.old.start, replacement.old.end);
    return isWhole || !old.includes(edited.after.slice(span.start, span.end).split("\n", 1).join());
  }

  /** The words of an old value that are written out at its place, and that no change takes away. */
  wordsKeptOf({ text, at }: Leaf): string[] {
    const edited = this.files.get(at.file);
    const source = edited?.before ?? this.workspace.textOf(at.file);
    const written = new Set(wordsIn(source.slice(at.start, at.end)));
    for (const { old, text: inserted } of edited ? replacementsIn(edited, at) : []) {
      const isLeft = new Set(wordsIn(inserted));
      for (const word of wordsIn(source.slice(old.start, old.end))) if (!isLeft.has(word)) written.delete(word);
    }
    return wordsIn(text).filter((word) => written.has(word));
  }
}

function editedFile(before: string, changes: readonly TextChange[]): EditedFile {
  let shift = 0;
  const replacements = changes
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, text }) => {
      const now = { start: start + shift, end: start + shift + text.length };
      shift += text.length - (end - start);
      return { old: { start, end }, now, text };
    });
  return {
    before,
    after: applyChanges(before, changes),
    replacements,
    oldStarts: replacements.map(({ old }) => old.start),
    newStarts: replacements.map(({ now }) => now.start),
  };
}

function replacementsIn({ replacements, oldStarts }: EditedFile, range: Range): Replacement[] {
  return replacements
    .slice(indexAt(oldStarts, range.start), indexAt(oldStarts, range.end) + 1)
    .filter(({ old }) => overlap(old, range));
}
