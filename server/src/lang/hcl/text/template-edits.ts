// Edits YAML in a heredoc or template file. The edits are made on the template, so that its tags move along.
import { changesShape, unwrapTarget, type Edit, type Patch, type Syntax } from "../../../base/edit";
import { orUndefined } from "../../../base/limits";
import { columnOf, lineEnd, lineStart, nextLine, startsLine } from "../../../base/lines";
import { memoizeByIdentity } from "../../../base/memoize";
import { sliceSource, type Source } from "../../../base/source";
import { applyChanges, overlap, type Range, type Span } from "../../../base/span";
import type { Origin, Value } from "../../../base/value";
import { YamlSyntax } from "../../yaml/edit/syntax";
import { parseTree, splitDocuments } from "../../yaml/parse";
import { readDocument } from "../../yaml/reader";
import type { Expression, HclNode } from "../syntax/ast";
import { ancestorsOf, childrenOf, spanOf, textOf } from "../syntax/walk";
import type { HclPiece } from "./pieces";

/** Tells apart the things that begin at one offset, such as a map and its first field. */
export type EditTarget = "field" | "list" | "map" | "leaf";

interface Tag extends Range {
  /** A directive, or an interpolation that has its line to itself. Moving it or its neighbours changes the output. */
  readonly isStructure: boolean;
}

/** The `${ }` around an interpolated expression. */
export function tagAround({ file, start, end }: Expression): Range {
  const { text } = file.source;
  return { start: text.lastIndexOf("${", start), end: text.indexOf("}", end) + 1 };
}

export function isDirective(part: HclNode | undefined): boolean {
  return part !== undefined && part.file.source.text.startsWith("%{", part.start);
}

export function isTemplateText(part: HclNode): boolean {
  return part.kind === "literal" && part.isText === true;
}

/** The heredoc or template file whose lines hold this text or tag. Undefined inside quotes. */
export function heredocAround(node: HclNode): HclNode | undefined {
  const around = ancestorsOf(node);
  // The body of a directive is a template too.
  const string = around.findLast(({ kind }, index) => kind === "template" && !isDirective(around[index - 1]));
  return string && textOf(string).startsWith("<<") ? string : undefined;
}

/** The syntax of the YAML that begins at `at`, with this piece. Nothing is parsed until an edit is asked for. */
export function syntaxAt(piece: HclPiece, part: EditTarget, at: Span): Syntax {
  // A piece of a file that is no template has no line of one.
  const file = piece.literal ? undefined : piece.written?.source;
  const node = file ? undefined : (piece.literal ?? piece.printedBy?.[0]);
  const template = (): MaskedTemplate | undefined => {
    if (!node) return file && maskedFile(file);
    const heredoc = heredocAround(node);
    return heredoc && maskedHeredoc(heredoc);
  };
  const isInLoop = (): boolean => node !== undefined && ancestorsOf(node).some(({ kind }) => kind === "for");
  return {
    get inner() {
      return template()?.find(part, at);
    },
    // An entry or a list in a loop's body stands for every iteration.
    write: (edit) =>
      (edit.op === "merge" || (edit.op === "remove" && part !== "field")) && isInLoop()
        ? undefined
        : template()?.write(part, at, unwrapTarget(edit)),
  };
}

/** The syntax of an interpolation that decides a scalar's type. To set it adds or drops the quotes around it. */
export function quotesAround(first: HclPiece, at: Span): Syntax {
  const write = (edit: Edit): Patch | undefined => {
    const node = first.literal ?? first.printedBy?.[0];
    const heredoc = node && heredocAround(node);
    if (edit.op !== "set" || !heredoc) return undefined;
    const { start, end } = at;
    // In a JSON string a quote is escaped, and so of another length than an apostrophe.
    const quote = heredoc.file.source.change(heredoc.start, heredoc.start, '"')?.text;
    if (quote === undefined || (quote.length > 1 && typeof edit.to !== "string")) return undefined;
    const changes =
      typeof edit.to === "string"
        ? [start, end].map((offset) => ({ ...at, start: offset, end: offset, text: quote }))
        : [start, end - 1].map((offset) => ({ ...at, start: offset, end: offset + 1, text: "" }));
    const whole = spanOf(heredoc);
    return at.file === whole.file && whole.start <= start && end <= whole.end ? { changes } : undefined;
  };
  return { write };
}

const maskedFile = memoizeByIdentity((file: Source) => new MaskedTemplate(file, []));

const maskedHeredoc = memoizeByIdentity((heredoc: HclNode): MaskedTemplate => {
  const { source } = heredoc.file;
  const [start, end] = [nextLine(source.text, heredoc.start), lineStart(source.text, heredoc.end)];
  const tags = tagsIn(heredoc).map((tag) => ({ ...tag, start: tag.start - start, end: tag.end - start }));
  return new MaskedTemplate(sliceSource(source, start, end), tags);
});

function tagsIn(template: HclNode): Tag[] {
  const { text } = template.file.source;
  return (template.kind === "template" ? template.parts : []).flatMap((part): Tag[] => {
    if (isTemplateText(part)) return [];
    if (!isDirective(part)) {
      const tag = tagAround(part);
      const isStructure = startsLine(text, tag.start) && !text.slice(tag.end, lineEnd(text, tag.end)).trim();
      return [{ ...tag, isStructure }];
    }
    const bodies = childrenOf(part).filter((child) => child.kind === "template" && text[child.start - 1] === "}");
    const starts = [part.start, ...bodies.map(({ end }) => end)];
    const ends = [...bodies.map(({ start }) => start), part.end];
    const own = starts.map((start, index) => ({ start, end: ends[index] ?? start, isStructure: true }));
    return [...own.filter(({ start, end }) => start < end), ...bodies.flatMap(tagsIn)];
  });
}

/** A template parsed as YAML, with each tag masked as a word or as a comment. */
class MaskedTemplate {
  private readonly syntaxes = new Map<string, Syntax>();
  private readonly tags: readonly (Span & Tag)[];

  constructor(source: Source, tags: readonly Tag[]) {
    this.tags = tags.map((tag) => ({ ...tag, ...source.locate(tag.start, tag.end) }));
    const { text } = source;
    const masks = tags.map(({ start, end, isStructure }) => {
      const isLine =
        isStructure && startsLine(text, start) && /^\s*($|%\{|#)/.test(text.slice(end, lineEnd(text, end)));
      return { start, end, text: (isLine ? "#" : "x").padEnd(end - start, "x") };
    });
    const masked = applyChanges(text, masks);
    for (const { start, end } of splitDocuments(masked)) {
      const tree = parseTree(masked.slice(start, end));
      const root = orUndefined(() => readDocument(sliceSource(source, start, end), { tree, keepPlaceholders: true }));
      if (root) this.collect(root);
    }
  }

  find(part: EditTarget, at: Span): Syntax | undefined {
    return this.syntaxes.get(`${part} ${at.start}`);
  }

  write(part: EditTarget, at: Span, edit: Edit): Patch | undefined {
    const syntax = this.find(part, at);
    const patch = syntax?.write(edit);
    if (!patch || !(syntax instanceof YamlSyntax) || this.tags.length === 0) return patch;
    const touched = this.tags.filter((tag) => patch.changes.some((change) => overlap(change, tag)));
    const isOverwritten = touched.length > 0 && (edit.op === "set" || edit.op === "unquote" || edit.op === "rename");
    if (isOverwritten || touched.some(({ isStructure }) => isStructure)) return undefined;

    const { document, node } = syntax;
    if (part === "field" && /^(remove|move|merge)$/.test(edit.op) && this.goesOnInTag(syntax)) return undefined;
    const { start, end } = node.holder?.parent ?? node;
    // A directive may follow the collection's last line.
    const around = document.source.locate(start, nextLine(document.text, nextLine(document.text, end)));
    const near = this.tags.filter((tag) => overlap(around, tag));
    // `[]` in place of the last entry would clash with those that a tag prints.
    const empties = edit.op === "remove" && patch.changes.some(({ text }) => text !== "");
    if (near.some(({ isStructure }) => isStructure) && (empties || edit.op === "wrap")) return undefined;
    return { ...patch, risky: patch.risky === true || (changesShape(edit) && near.length > 0) };
  }

  /** Whether a tag below a field prints more of its value. It is masked as a comment, and would be left behind. */
  private goesOnInTag({ document, node }: YamlSyntax): boolean {
    const { text, source } = document;
    const below = nextLine(text, node.end - 1);
    const start = below + text.slice(below).search(/\S|$/);
    const isDeeper = columnOf(text, start) > columnOf(text, (node.holder ?? node).start);
    const next = source.locate(start, Math.min(text.length, start + 1));
    return isDeeper && this.tags.some((tag) => tag.isStructure && overlap(next, tag));
  }

  private collect(value: Value): void {
    const note = (part: EditTarget, { span, syntax }: Origin): void => {
      if (syntax && !this.find(part, span)) this.syntaxes.set(`${part} ${span.start}`, syntax);
    };
    note(value.kind === "list" || value.kind === "map" ? value.kind : "leaf", value.origin);
    // What an alias stands for is collected at its anchor.
    if (value.origin.trail) return;
    if (value.kind === "list") for (const item of value.items) this.collect(item);
    if (value.kind !== "map") return;
    for (const field of [...value.fields, ...(value.repeats ?? []).map(({ lost }) => lost)]) {
      note("field", field.origin);
      this.collect(field.value);
    }
  }
}
