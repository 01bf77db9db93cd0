// Reads computed strings as YAML, JSON or TOML, and traces each value back to where its text is written.
import { guarded, restricted } from "../../../base/edit";
import { attempt, NotChecked, unlessRefused } from "../../../base/limits";
import { lineStart, nextLine } from "../../../base/lines";
import { comesFrom, cut, isQuote, isRetyped, printedAt } from "../../../base/pieces";
import { startOf, type Related } from "../../../base/span";
import {
  causeIn,
  isNull,
  isPartial,
  isString,
  sizeOf,
  withTrail,
  type Field,
  type ListValue,
  type MapValue,
  type Origin,
  type Scalar,
  type Value,
} from "../../../base/value";
import { readDocuments, type ReadOptions } from "../../yaml/reader";
import { skipBlank } from "../../yaml/tree";
import { otherUsersOf, withOrigins } from "../evaluate/values";
import { spanOf } from "../syntax/walk";
import { misprintsIn, type Misprint } from "./misprints";
import { endBefore, hasPieces, piecesOf, withPieces, type HclPiece, type HclText } from "./pieces";
import { HclRendering } from "./rendering";
import { quotesAround, syntaxAt, type EditTarget } from "./template-edits";
import { tableIn } from "./toml";

interface DocumentOptions extends ReadOptions {
  /** The string need not be YAML at all, so nothing is said if it is not. */
  readonly isTentative?: boolean;
}

/** Parses the strings of one evaluation as YAML, JSON or TOML, and collects the problems that it finds in them. */
export class DocumentReader {
  /** The files that have given text to a document. */
  readonly files = new Set<string>();
  readonly misprints: Misprint[] = [];
  readonly skipped: NotChecked[] = [];

  /** `isList` tells the names of the lists that matter. */
  constructor(private readonly isList: (name: string) => boolean) {}

  /** The YAML or JSON documents in a string that are not empty. Undefined if they cannot be known. */
  documents(text: Value, options: DocumentOptions = {}): Value[] | undefined {
    const rendering = renderingOf(text);
    if (!rendering) return undefined;
    // A refusal's span is still an offset into the rendering.
    const documents = attempt(() => readDocuments(rendering.source, options));
    const isInvalid = documents instanceof NotChecked;
    const misprints = misprintsIn(rendering, this.isList, isInvalid ? documents.at.start : undefined);
    if (isInvalid && options.isTentative && misprints.length === 0) return undefined;

    this.misprints.push(...misprints);
    const isBroken = misprints.some((misprint) => misprint.isBroken);
    this.note(rendering, isInvalid && !isBroken ? documents : undefined);
    if (isInvalid || isBroken) return undefined;
    const tracer = new Tracer(rendering);
    return documents.map((document) => arrivingWith(text.origin, tracer.value(document)));
  }

  /** For a string that `jsondecode` refuses. Only a JSON file's is reported, since `try` may test any other. */
  noteInvalidJson(text: Value): void {
    const [first, ...others] = piecesOf(text);
    if (!first?.at.file.endsWith(".json") || others.length > 0) return;
    if (!this.skipped.some(({ at }) => at.file === first.at.file))
      this.skipped.push(new NotChecked("this is not valid JSON", startOf(first.at.file), first.at));
  }

  /** The table of this name in a string of TOML. */
  table(text: Value, name: string): Field | undefined {
    const rendering = renderingOf(text);
    const table = rendering && tableIn(rendering, name);
    if (rendering) this.note(rendering, table instanceof NotChecked ? table : undefined);
    return unlessRefused(table);
  }

  private note(rendering: HclRendering, refusal: NotChecked | undefined): void {
    for (const { piece } of rendering.placed) this.files.add(piece.at.file);
    // What is unknown may be just what makes the text valid.
    if (!refusal || rendering.mayHide(refusal.at.start)) return;
    const { message, at, unreadable, limit } = refusal;
    const whole = unreadable && rendering.locate(unreadable.start, unreadable.end);
    this.skipped.push(new NotChecked(message, rendering.locate(at.start, at.end), whole, limit));
  }
}

/** Undefined for a value that is no string, or is wholly unknown. */
function renderingOf(text: Value): HclRendering | undefined {
  return isString(text) || hasPieces(text) ? new HclRendering(piecesOf(text), text.origin.span) : undefined;
}

/** Gives each part of a document the trail and the other users of the string that it was parsed from. */
function arrivingWith(whole: Origin, document: Value): Value {
  const { trail } = whole;
  if (!trail) return document;
  return withOrigins(document, (part) => ({
    ...withTrail(part, trail),
    syntax: part.syntax && guarded(part.syntax, () => otherUsersOf(whole).length > 0),
  }));
}

/** Gives each value that is parsed from a rendering the origin that its text came from. */
class Tracer {
  /** An alias shares the entries of its anchor, so their traced copies are shared too. */
  private readonly items = new Map<readonly Value[], readonly Value[]>();
  private readonly fields = new Map<Field, Field | undefined>();

  constructor(private readonly rendering: HclRendering) {}

  value(value: Value): Value {
    return value.kind === "list" || value.kind === "map" ? this.collection(value) : this.leaf(value);
  }

  private collection(value: ListValue | MapValue): Value {
    const { text } = this.rendering;
    const { start, end } = value.origin.span;
    const mark = this.rendering
      .startingAt(start)
      .find(({ of }) => of?.kind === value.kind && sizeOf(of) === sizeOf(value));
    const encoded = mark?.of;
    const origin = mark && encoded ? withPrintTrail(encoded.origin, mark) : this.inPlace(value.kind, value.origin);
    const isOpen =
      this.rendering.hasGap(endBefore(text, /\s/, start), skipBlank(text, end)) ||
      [...this.rendering.startingAt(start).map(({ of }) => of), value].some(isPartial);
    if (value.kind === "list") {
      const items = this.items.get(value.items) ?? value.items.map((item) => this.value(item));
      this.items.set(value.items, items);
      return { kind: "list", items, partial: isOpen, origin, cause: causeIn(encoded) };
    }
    const fields = value.fields.flatMap((field) => this.field(field) ?? []);
    const repeats = value.repeats?.flatMap((repeat) => {
      const [lost, kept] = [this.field(repeat.lost), this.field(repeat.kept)];
      return lost && kept ? { lost, kept, merge: repeat.merge && this.inPlace("field", repeat.merge) } : [];
    });
    const partial = isOpen || fields.length < value.fields.length;
    // What the encoded map knows of itself, such as the fields that a type discarded, is still true.
    return { repeats, ...encoded, kind: "map", fields, partial, origin };
  }

  /** Undefined if its name is unknown. */
  private field(field: Field): Field | undefined {
    if (this.fields.has(field)) return this.fields.get(field);
    const { start, end } = field.origin.span;
    const pieces = this.piecesIn(start, end);
    const [first] = pieces;
    const origin = first?.field ? withPrintTrail(first.field.origin, first) : this.inPlace("field", field.origin);
    const isKnown = !pieces.some(({ hole }) => hole) && !this.rendering.hasGap(start + 1, end);
    const traced = isKnown ? { name: field.name, value: this.value(field.value), origin } : undefined;
    this.fields.set(field, traced);
    return traced;
  }

  private leaf(value: Value): Value {
    const { text } = this.rendering;
    const { start, end } = value.origin.span;
    const origin = this.inPlace("leaf", value.origin);
    // The span of an empty value is that of its key or dash.
    const isBlank = value.kind === "scalar" && isNull(value) && value.text === "";
    const pieces = isBlank ? [] : this.piecesIn(start, end);
    const isBlock = /^[|>]/.test(text.charAt(start)) && !isBlank;
    const isOpen = this.rendering.hasGap(start, isBlank || isBlock ? skipBlank(text, end) : end);
    const isKnown = value.kind === "scalar" && !isOpen && !pieces.some(({ hole }) => hole);

    const [only, ...others] = pieces.filter((piece) => !isQuote(piece));
    const printed = others.length === 0 ? only?.of : undefined;
    if (only?.isEncoded && printed) {
      const arrived = { ...printed, origin: withPrintTrail(printed.origin, only) };
      return isKnown || printed.kind === "unknown" ? arrived : { kind: "unknown", origin: arrived.origin };
    }
    const traced: Value = isKnown
      ? this.scalar(value, origin, pieces, printed && only)
      : { kind: "unknown", origin, cause: pieces.find(({ cause }) => cause)?.cause };
    // A block of text may be a document in its own right, whose indentation does no harm.
    return text[start] === "|"
      ? withPieces(traced, this.piecesFrom(nextLine(text, start), skipBlank(text, end)))
      : traced;
  }

  /** The printed text decides the type, whatever type the interpolated value had. */
  private scalar(value: Scalar, inPlace: Origin, pieces: HclText, whole: HclPiece | undefined): Scalar {
    const [first] = pieces;
    if (!first || !pieces.some(({ of }) => of)) return { ...value, origin: inPlace };
    const from = whole?.of?.origin;
    const trail = from && comesFrom(from);
    const typedBy = isRetyped(value, isQuote(first))
      ? { span: inPlace.span, trail, syntax: quotesAround(first, inPlace.span) }
      : undefined;
    const isCopy = whole && from && whole.text === value.text;
    return { ...value, origin: isCopy ? onlySet(withPrintTrail(from, whole)) : inPlace, typedBy };
  }

  private inPlace(part: EditTarget, { span: { start, end }, trail }: Origin): Origin {
    const span = this.rendering.locate(start, end);
    const [first] = this.piecesIn(start, end);
    const aliased = (trail ?? []).map((step) => ({ ...step, at: this.rendering.locate(step.at.start, step.at.end) }));
    if (!first || first.isEncoded) return { span, trail: aliased };
    return { span, trail: [...aliased, ...trailOf(first)], syntax: syntaxAt(first, part, span) };
  }

  private piecesIn(start: number, end: number): HclPiece[] {
    return this.rendering
      .between(start, end)
      .map(({ piece, start: at }) => cut(piece, Math.max(0, start - at), Math.min(piece.text.length, end - at)));
  }

  /** Whole lines, with the pieces that have no text. */
  private piecesFrom(start: number, next: number): HclPiece[] {
    const { text } = this.rendering;
    return this.rendering.slice(start, next < text.length ? lineStart(text, next) : next);
  }
}

function withPrintTrail(origin: Origin, piece: HclPiece): Origin {
  return withTrail(origin, trailOf(piece));
}

function trailOf({ printedBy = [] }: HclPiece): Related[] {
  return printedBy.map((expression) => printedAt(spanOf(expression)));
}

/** A value that is printed into text can be set to another scalar, but is no field or entry where it is written. */
function onlySet(origin: Origin): Origin {
  return { ...origin, syntax: restricted(origin.syntax, (edit) => edit.op === "set" && typeof edit.to !== "object") };
}
