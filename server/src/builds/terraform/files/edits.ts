// Follows the files of modules through edits: whether an edit matters to what was read, and where spans have gone.
import { basename, dirname } from "node:path";
import { getOrSet } from "../../../base/collections";
import { isDeepEqual } from "../../../base/equal";
import { NotChecked } from "../../../base/limits";
import { memoizeByIdentity } from "../../../base/memoize";
import { spanKey, type Span } from "../../../base/span";
import { changesBetween, ModuleChanges } from "../../../lang/hcl/modules/changes";
import { CONFIGURATION_FILE } from "../../../lang/hcl/modules/module";
import { Reads } from "../../../lang/hcl/syntax/reads";
import type { Project } from "../../project";
import { readModule, type ModuleFiles } from "./module-files";

/** Where things lie now. Each gives the same object if it has not moved, and undefined if its text has changed. */
export interface Mover {
  span(span: Span): Span | undefined;
  /** A syntax error becomes the one that the file has now. */
  refusal(refusal: NotChecked): NotChecked | undefined;
}

/** From one reading of a folder to a later one, in which the same files are unreadable. */
interface FolderEdit {
  readonly changes: ModuleChanges;
  readonly errors: readonly (readonly [before: NotChecked, after: NotChecked])[];
}

/** Reads modules, and remembers them as they were. */
export class ModuleVersions {
  private readonly byFolder = new Map<string, ModuleFiles>();

  constructor(private readonly project: Project) {}

  read(folder: string): ModuleFiles {
    return getOrSet(this.byFolder, folder, () => readModule(folder, this.project));
  }

  get isCurrent(): boolean {
    return [...this.byFolder].every(([folder, before]) => readModule(folder, this.project) === before);
  }

  /** Whether no edit since has touched any of these parts. */
  spare(reads: Reads): boolean {
    return this.edits()?.every(({ changes }) => !changes.reach(reads)) ?? false;
  }

  /** Undefined after an edit that cannot be followed. */
  mover(): Mover | undefined {
    const edits = this.edits();
    if (!edits) return undefined;
    const errors = edits.flatMap((edit) => edit.errors);
    const errorAt = (span: Span): NotChecked | undefined =>
      errors.find(([{ at }]) => spanKey(at) === spanKey(span))?.[1];
    const move = (span: Span): Span | undefined =>
      span.end === 0
        ? span
        : (errorAt(span)?.at ?? edits.reduce<Span | undefined>((at, { changes }) => at && changes.move(at), span));
    return {
      span: move,
      refusal(refusal) {
        const at = move(refusal.at);
        const { message, unreadable, limit } = errorAt(refusal.at) ?? refusal;
        const text = unreadable && (unreadable === refusal.unreadable ? move(unreadable) : unreadable);
        if (at === refusal.at && text === refusal.unreadable) return refusal;
        return at && (text || !unreadable) ? copyOf(refusal, { message, at, unreadable: text, limit }) : undefined;
      },
    };
  }

  private edits(): readonly FolderEdit[] | undefined {
    const edits: FolderEdit[] = [];
    for (const [folder, before] of this.byFolder) {
      const after = readModule(folder, this.project);
      if (after === before) continue;
      const { edit } = editsTo(after)(before);
      if (!edit) return undefined;
      edits.push(edit);
    }
    return edits;
  }
}

/** The modules that these spans lie in. Undefined if none does. */
export function modulesAround(spans: readonly Span[], project: Project): ModuleVersions | undefined {
  const inModules = spans.filter(({ file, end }) => end > 0 && CONFIGURATION_FILE.test(basename(file)));
  if (inModules.length === 0) return undefined;
  const modules = new ModuleVersions(project);
  for (const { file } of inModules) modules.read(dirname(file));
  return modules;
}

/** Without its constructor, which would take a stack trace for each root. */
function copyOf(refusal: NotChecked, fields: Partial<NotChecked>): NotChecked {
  return Object.assign(Object.create(Object.getPrototypeOf(refusal) as object) as NotChecked, fields);
}

/** Every root that calls a module asks about the same edit. */
const editsTo = memoizeByIdentity((after: ModuleFiles) =>
  memoizeByIdentity((before: ModuleFiles) => ({ edit: editBetween(before, after) })),
);

function editBetween(before: ModuleFiles, after: ModuleFiles): FolderEdit | undefined {
  const stateOf = ({ hidesProviders, skipped }: ModuleFiles): unknown[] => [
    hidesProviders,
    skipped.map((refusal) => [refusal.at.file, refusal.constructor]),
  ];
  if (!before.module || !after.module || !isDeepEqual(stateOf(before), stateOf(after))) return undefined;
  const errors = before.skipped
    .map((refusal, index) => [refusal, after.skipped[index] ?? refusal] as const)
    .filter(([old, now]) => old !== now);
  // An error at the very start could not be told from a span that stands for the whole file.
  if (!errors.flat().every(({ at, unreadable }) => unreadable && at.end > 0)) return undefined;
  const changes = changesBetween(before.module, after.module);
  return changes && { changes, errors };
}

/** The text of a span. An edit elsewhere in the file does not undo a result that has read it. */
export function readSpan(span: Span, project: Project): string {
  const modules = project.untracked(() => modulesAround([span], project));
  const read = (): string | undefined => {
    const at = modules ? modules.mover()?.span(span) : span;
    return at && project.read(at.file)?.text.slice(at.start, at.end);
  };
  return project.readByMeaning(read, read) ?? "";
}
