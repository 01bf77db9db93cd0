import { guarded } from "../../values/edit";
import { NotChecked } from "../../values/limits";
import { isString, type Origin, type Value } from "../../values/value";
import type { ReadOptions } from "../../yaml/reader";
import { withOrigins } from "../evaluate/trace";
import { otherUsersOf } from "../evaluate/values";
import { documentsIn } from "./documents";
import { type Misprint, misprintsIn } from "./misprints";
import { hasPieces, piecesOf } from "./pieces";
import { Rendering } from "./rendering";

/** Reads the strings of one evaluation as documents, and keeps what is to be said about the strings themselves. */
export class Reading {
  /** The files that have given text to a document. */
  readonly files = new Set<string>();
  readonly misprints: Misprint[] = [];
  readonly skipped: NotChecked[] = [];

  /** `isList` tells the names of the lists that matter. */
  constructor(private readonly isList: (name: string) => boolean) {}

  /** The YAML or JSON documents in a string that are not empty. Undefined if they cannot be known. */
  documents(text: Value, options?: ReadOptions): Value[] | undefined {
    const rendering = this.render(text);
    if (!rendering) return undefined;
    const documents = documentsIn(rendering, options);
    const isInvalid = documents instanceof NotChecked;
    const misprints = misprintsIn(rendering, this.isList, isInvalid);
    this.misprints.push(...misprints);
    if (misprints.some(({ isBroken }) => isBroken)) return undefined;
    if (!isInvalid) return documents.map((document) => arrivingWith(text.origin, document));
    // What is unknown may be just what makes the text valid.
    if (!rendering.hasHoles) this.skipped.push(documents);
    return undefined;
  }

  /** For a reader of another language. Undefined for a value that is no string, or is wholly unknown. */
  render(text: Value): Rendering | undefined {
    if (!isString(text) && !hasPieces(text)) return undefined;
    const pieces = piecesOf(text);
    for (const { at } of pieces) this.files.add(at.file);
    return new Rendering(pieces, text.origin.span);
  }
}

/** A part of a string has come the string's way too, and has its other users. */
function arrivingWith(whole: Origin, document: Value): Value {
  const { trail } = whole;
  if (!trail) return document;
  return withOrigins(document, (part) => ({
    ...part,
    trail: [...(part.trail ?? []), ...trail],
    syntax: part.syntax && guarded(part.syntax, () => otherUsersOf(whole).length > 0),
  }));
}
