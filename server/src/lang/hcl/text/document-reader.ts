import { guarded } from "../../../base/edit";
import { NotChecked } from "../../../base/limits";
import { startOf } from "../../../base/span";
import { isString, withTrail, type Field, type Origin, type Value } from "../../../base/value";
import type { ReadOptions } from "../../yaml/reader";
import { otherUsersOf, withOrigins } from "../evaluate/values";
import { readPrintedDocuments } from "./documents";
import { misprintsIn, type Misprint } from "./misprints";
import { hasPieces, piecesOf } from "./pieces";
import { HclRendering } from "./rendering";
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
    const documents = readPrintedDocuments(rendering, options);
    const isInvalid = documents instanceof NotChecked;
    const misprints = misprintsIn(rendering, this.isList, isInvalid ? documents.at.start : undefined);
    if (isInvalid && options.isTentative && misprints.length === 0) return undefined;

    this.misprints.push(...misprints);
    const isBroken = misprints.some((misprint) => misprint.isBroken);
    this.note(rendering, isInvalid && !isBroken ? documents : undefined);
    return isInvalid || isBroken ? undefined : documents.map((document) => arrivingWith(text.origin, document));
  }

  /**
   * For a string that `jsondecode` refuses. Only the text of a JSON file is reported, since `try` may test any other.
   */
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
    return table instanceof NotChecked ? undefined : table;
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
