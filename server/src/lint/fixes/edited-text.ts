import { groupBy } from "../../base/collections";
import { indexAt } from "../../base/lines";
import { applyChanges, encloses, overlap, type Range, type Span, type Splice, type TextChange } from "../../base/span";
import type { Value } from "../../base/value";
import { linkedNamesOf, type Workspace } from "../../project/workspace";
import type { Fix } from "../../rules/rule";
import { textOfLeaf } from "./flatten";

/** A change, and where its text ends up. */
interface Replacement extends Splice {
  readonly now: Range;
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
    fixes: readonly Fix[],
    private readonly workspace: Workspace,
  ) {
    const changes = fixes.flatMap((fix) => fix.changes);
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
    if (!edited || !replacement || !encloses(replacement.now, span)) return false;
    // Text that has only moved takes its faults along.
    const isWhole = span.start === replacement.now.start && span.end === replacement.now.end;
    const old = edited.before.slice(replacement.start, replacement.end);
    return isWhole || !old.includes(edited.after.slice(span.start, span.end).split("\n", 1).join());
  }

  /** The words of an old value that are written out at its place, and that no change takes away. */
  wordsKeptOf(value: Value): string[] {
    const at = value.origin.span;
    const edited = this.files.get(at.file);
    const source = edited?.before ?? this.workspace.textOf(at.file);
    const written = new Set(wordsIn(source.slice(at.start, at.end)));
    for (const old of edited ? replacementsIn(edited, at) : []) {
      const isLeft = new Set(wordsIn(old.text));
      for (const word of wordsIn(source.slice(old.start, old.end))) if (!isLeft.has(word)) written.delete(word);
    }
    return wordsIn(textOfLeaf(value)).filter((word) => written.has(word));
  }
}

function editedFile(before: string, changes: readonly TextChange[]): EditedFile {
  const sorted = changes.toSorted((a, b) => a.start - b.start || a.end - b.end);
  let shift = 0;
  const replacements = sorted.map(({ start, end, text }) => {
    const now = { start: start + shift, end: start + shift + text.length };
    shift += text.length - (end - start);
    return { start, end, text, now };
  });
  const [oldStarts, newStarts] = [sorted.map(({ start }) => start), replacements.map(({ now }) => now.start)];
  return { before, after: applyChanges(before, changes), replacements, oldStarts, newStarts };
}

function replacementsIn({ replacements, oldStarts }: EditedFile, range: Range): Replacement[] {
  return replacements
    .slice(indexAt(oldStarts, range.start), indexAt(oldStarts, range.end) + 1)
    .filter((old) => overlap(old, range));
}
