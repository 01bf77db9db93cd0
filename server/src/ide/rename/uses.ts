// Every text of a scope that a key's rename has to change.
import { dirname } from "node:path";
import { uniqueBy } from "../../base/collections";
import { withoutControls, withoutLinks } from "../../base/display";
import { attempt, NotChecked } from "../../base/limits";
import { isInside } from "../../base/paths";
import { isEncrypted } from "../../base/secrets";
import { contains, spanKey, type Span } from "../../base/span";
import { archiveOf } from "../../builds/project";
import { AUTOSCALER_TAG } from "../../catalog/dialects";
import { mentionsList } from "../../catalog/keywords";
import type { Entry } from "../../model/lists/entry";
import { isListSite } from "../../model/site";
import type { Workspace } from "../../project/workspace";
import { entriesIn, keySpanOf, type ListEntry } from "../entries";
import { maySpell, mentionsOf } from "../mentions";
import { spanName } from "../prose";
import { lookupOf, otherReaderOf } from "./shared-text";
import { inputOf, classifyMention, type KeyInput } from "./untraced";

export interface Uses {
  readonly traced: readonly ListEntry[];
  /** Just the key's characters, wherever they are to change. */
  readonly texts: readonly Span[];
  /** The same word where it is known to be no taint's key, but a value or a device's key. */
  readonly others: readonly Span[];
}

/** A name alone, after any anchor, tag or quote. */
const LITERAL = new RegExp(String.raw`^((?:[&!]\S+\s+)*(?:["']|[|>]-?\s+)?(?:${AUTOSCALER_TAG})?)([\w./-]+)["']?\s*$`);
const INPUT = /^(var|local)\.[\w-]+$/;

/** Where an entry's key is spelt out; undefined if it is computed. */
export function keyLiteralOf(entry: Entry, workspace: Workspace): Span | undefined {
  const at = keySpanOf(entry);
  const [, lead, written] = LITERAL.exec(workspace.textAt(at)) ?? [];
  if (lead === undefined || written === undefined || written !== entry.key.text) return undefined;
  const start = at.start + lead.length;
  return { file: at.file, start, end: start + written.length };
}

export class UseSearch {
  /** The first of the files is where the user is. They must be prepared. */
  constructor(
    private readonly key: string,
    private readonly files: readonly string[],
    private readonly workspace: Workspace,
  ) {}

  /** Throws `RenameRefused` unless all of them can be changed. None in a `packed` file can. */
  uses(packed: readonly string[]): Uses {
    const { key, files, workspace } = this;
    const inArchive = packed
      .flatMap((file) => this.mentionsIn(file))
      .find((at) => classifyMention(at, workspace.textOf(at.file), []));
    if (inArchive) throw this.refuseForeign(inArchive);
    const inspections = files.map((file) => workspace.inspectAround(file));
    this.requireReadable(inspections.flatMap(({ skipped }) => skipped));
    const entries = entriesIn([...new Set(inspections.flatMap(({ sites }) => sites.filter(isListSite)))]);
    const ofNodes = entries.filter(({ list }) => !list.dialect.isOfDevices);
    const unknown = ofNodes.flatMap(({ entry }) => (this.hasUnknownKey(entry) ? this.expressionsOf(entry) : []));
    const suspect = unknown.find(
      (at) => this.workspace.textAt(at) !== `"${key}"` && maySpell(key, this.workspace.textAt(at)),
    );
    if (suspect) throw refuseComputed(this.place(suspect));

    const traced = ofNodes.filter(({ entry }) => entry.key.text === key);
    const texts = traced.map(({ entry }) => this.textOf(entry));
    const shared = otherReaderOf(traced, workspace);
    if (shared)
      throw new RenameRefused(
        `its text at ${this.place(shared.of)} is also read at ${this.place(shared.at)}${SHARED_TEXT_ADVICE}`,
      );

    const inputs = [
      ...texts.map((at) => ({ at, name: inputOf(at, workspace.textOf(at.file)) })),
      ...unknown.map((at) => ({ at, name: INPUT.exec(this.workspace.textAt(at))?.[0] })),
    ].flatMap(({ at, name }) => (name === undefined ? [] : { name, folder: dirname(at.file) }));
    const others = entries.flatMap(({ entry, list }) => [
      ...(list.dialect.isOfDevices ? [keySpanOf(entry)] : []),
      ...(entry.value.text === key && entry.value.field ? [entry.value.field.value.origin.span] : []),
    ]);
    const all = uniqueBy([...texts, ...this.untraced([...texts, ...others], inputs)], spanKey);
    const lookup = lookupOf(key, all, workspace);
    if (lookup) throw new RenameRefused(`${this.place(lookup)} looks it up by name, and would no longer find it`);
    for (const at of all) this.requireEditable(at);
    return { traced, texts: all, others };
  }

  private requireEditable(at: Span): void {
    if (isEncrypted(this.workspace.textOf(at.file)))
      throw new RenameRefused(`it is used at ${this.place(at)}, in an encrypted file. Rename it there by hand first`);
    if (this.workspace.isHidden(at.file))
      throw new RenameRefused(
        `it is used at ${this.place(at)}, in a file that git ignores. Open that file to have it renamed too`,
      );
  }

  private requireReadable(skipped: readonly NotChecked[]): void {
    const { key, files, workspace } = this;
    const unread = files
      .map((file) => attempt(() => workspace.files.read(file)))
      .filter((each) => each instanceof NotChecked);
    for (const { at, unreadable, message } of [...skipped, ...unread]) {
      if (this.isForeign(at.file) || workspace.scopes.of(at.file).excludes(at.file)) continue;
      const text = unreadable ? this.workspace.textAt(unreadable) : workspace.textOf(at.file);
      // A list in it may get the key from a neighbour.
      const mayRead = mentionsList(text) && /\{\{|\b(local|var|each)\./.test(text);
      if (mayRead || mentionsOf(key, at.file, text).length > 0)
        throw new RenameRefused(`${this.place(at)} may hold it, but cannot be read: ${message}. Repair that first`);
    }
  }

  /** Helm is rendered with a stand-in for the release's name, so what is made of that is unknown too. */
  private hasUnknownKey(entry: Entry): boolean {
    const { text, field, mistyped } = entry.key;
    return (
      field !== undefined &&
      !mistyped &&
      (text === undefined || this.workspace.textAt(keySpanOf(entry)).includes(".Release."))
    );
  }

  /** A variable with no value lies at its declaration, which says nothing of the key. Its trail does. */
  private expressionsOf(entry: Entry): Span[] {
    const at = keySpanOf(entry);
    const trail = entry.key.field?.value.origin.trail?.map((step) => step.at) ?? [];
    return this.workspace.textAt(at).startsWith("variable ") ? trail : [at];
  }

  private textOf(entry: Entry): Span {
    const at = keySpanOf(entry);
    if (this.isForeign(at.file)) throw this.refuseForeign(at);
    // An alias follows its anchor, which the trail begins with.
    const [anchor] = this.workspace.textAt(at).startsWith("*") ? (entry.key.field?.value.origin.trail ?? []) : [];
    const text = anchor
      ? this.mentionsIn(anchor.at.file).find((each) => contains(anchor.at, each))
      : keyLiteralOf(entry, this.workspace);
    if (!text) throw refuseComputed(this.place(at));
    return text;
  }

  private untraced(settled: readonly Span[], inputs: readonly KeyInput[]): Span[] {
    return this.files
      .flatMap((file) => (this.isForeign(file) ? [] : this.mentionsIn(file)))
      .filter((mention) => !settled.some((at) => contains(at, mention)))
      .filter((mention) => {
        const kind = classifyMention(mention, this.workspace.textOf(mention.file), inputs);
        if (kind === "computed") throw refuseComputed(this.place(mention));
        return kind === "use";
      });
  }

  private mentionsIn(file: string): Span[] {
    const { key, workspace } = this;
    return mentionsOf(key, file, workspace.textOf(file)).map((start) => ({ file, start, end: start + key.length }));
  }

  private isForeign(file: string): boolean {
    const { workspace, files } = this;
    const scope = workspace.scopes.of(files[0] ?? file);
    const isInScope = scope.owns(file) && !this.isInScopeBelow(file, scope.root);
    return !isInScope || archiveOf(file) !== undefined || workspace.isVendored(file);
  }

  private isInScopeBelow(file: string, root: string): boolean {
    const own = this.workspace.scopes.of(file).root;
    return own !== root && isInside(root, own);
  }

  private refuseForeign(at: Span): RenameRefused {
    return new RenameRefused(`it is used at ${this.place(at)}, in code that is vendored, downloaded or out of scope`);
  }

  private place(at: Span): string {
    return spanName(this.workspace, at, this.files[0]);
  }
}

/** Why a key is not renamed. The message reads on from "The key cannot be renamed: ". */
export class RenameRefused extends Error {
  constructor(reason: string) {
    // It names files, and an editor shows it as a notification.
    super(withoutLinks(withoutControls(reason)));
  }
}

/** Ends a message about text that serves more than the key. */
export const SHARED_TEXT_ADVICE = ", which would change with it. Give the key a text of its own first";

export function refuseComputed(place: string): RenameRefused {
  return new RenameRefused(`its use at ${place} is computed. Write it out there first`);
}

const MOST_PLACES = 5;

export function refuseLeftovers(places: readonly string[]): RenameRefused {
  const distinct = [...new Set(places)];
  const more = distinct.length > MOST_PLACES ? ` and ${distinct.length - MOST_PLACES} more` : "";
  return new RenameRefused(
    `the old name would stay at ${distinct.slice(0, MOST_PLACES).join(", ")}${more}, where it may be this key. ` +
      "If it is, rename it there by hand first. If not, list the file under exclude in .taintlint.yaml",
  );
}
