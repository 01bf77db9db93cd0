// A parsed Go template.
import type { Source } from "../values/source";
import type { Span } from "../values/span";
import type { Text } from "./text";

export interface Template {
  readonly body: readonly Node[];
  readonly defines: ReadonlyMap<string, readonly Node[]>;
}

export type Node = TextNode | Print | Control | Jump;

export interface TextNode {
  readonly kind: "text";
  /** After the trimming that the actions beside it ask for. */
  readonly text: Text;
}

/** What stands between `{{` and `}}`. Offsets are those of `source`. */
export interface Action {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  readonly span: Span;
  readonly pipeline: Pipeline;
}

/** An action that prints its result or, if the pipeline has variables, keeps it. `template` is read as `include`. */
export interface Print extends Action {
  readonly kind: "print";
}

/** An `else if` is a control by itself, and all there is of `otherwise`. */
export interface Control extends Action {
  readonly kind: "if" | "with" | "range";
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

export interface Jump {
  readonly kind: "break" | "continue";
}

export interface Pipeline {
  readonly kind: "pipeline";
  readonly variables: readonly string[];
  /** `:=`, as opposed to `=`. */
  readonly declares: boolean;
  readonly commands: readonly Command[];
}

export interface Command {
  readonly operands: readonly Operand[];
  readonly start: number;
  readonly end: number;
}

export type Operand =
  | Pipeline
  | { readonly kind: "literal"; readonly value: string | number | boolean | null }
  | { readonly kind: "function"; readonly name: string }
  /** The dot is the variable ".". */
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "field"; readonly of: Operand; readonly name: string };

export function isControl(node: Node): node is Control {
  return "body" in node;
}

/** An operand and all that are inside it. */
export function* operandsIn(operand: Operand): Iterable<Operand> {
  yield operand;
  if (operand.kind === "field") yield* operandsIn(operand.of);
  if (operand.kind !== "pipeline") return;
  for (const { operands } of operand.commands) for (const each of operands) yield* operandsIn(each);
}
