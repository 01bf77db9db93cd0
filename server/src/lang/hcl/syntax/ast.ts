// The syntax tree of an HCL file, in either the native or the JSON syntax.
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import type { YamlSyntax } from "../../yaml/edit/syntax";

export interface HclFile {
  readonly source: Source;
  readonly items: readonly Item[];
  readonly comments: readonly Range[];
  /** It is in Terraform's JSON syntax. */
  readonly isJson?: boolean;
}

interface NodeBase extends Range {
  readonly file: HclFile;
  /** In a JSON file, the value that this is. Absent for a part of a string. */
  readonly json?: JsonForm;
  /** For HCL in a JSON string, the same node in the string's own text, which has no JSON escapes. */
  readonly original?: Expression | Property;
}

export interface JsonForm {
  readonly syntax: YamlSyntax;
  /** Whether its strings are templates, in which `${` has to be escaped. */
  readonly escapes?: boolean;
}

export type HclNode = Item | Property | Expression;
export type Item = Attribute | Block;

export interface Attribute extends NodeBase {
  readonly kind: "attribute";
  readonly name: string;
  /** Absent where it starts with its name, as in HCL. */
  readonly nameRange?: Range;
  readonly value: Expression;
}

export interface Block extends NodeBase {
  readonly kind: "block";
  readonly type: string;
  /** Absent where it starts with its type, as in HCL. */
  readonly nameRange?: Range;
  readonly labels: readonly Label[];
  /** The offset of its `{`. */
  readonly open: number;
  readonly items: readonly Item[];
}

export interface Label extends Range {
  readonly text: string;
}

/** A `key = value` in an object. A bare word as its key has become a string literal. */
export interface Property extends NodeBase {
  readonly kind: "property";
  readonly key: Expression;
  readonly value: Expression;
}

export type Expression =
  | Literal
  | StringTemplate
  | Tuple
  | ObjectExpression
  | Name
  | Access
  | Splat
  | SplatItem
  | Call
  | ForExpression
  | Conditional
  | Operation
  | Parentheses;

export interface Literal extends NodeBase {
  readonly kind: "literal";
  readonly type: "string" | "number" | "boolean" | "null";
  /** A string's content; else the text as written. */
  readonly text: string;
  /** It is a line of a template's own text, or part of one. */
  readonly isText?: boolean;
}

/** Parts that are printed one after another. A `%{ if }` is a conditional, and a `%{ for }` a joined `for`. */
export interface StringTemplate extends NodeBase {
  readonly kind: "template";
  readonly parts: readonly Expression[];
}

export interface Tuple extends NodeBase {
  readonly kind: "tuple";
  readonly items: readonly Expression[];
}

export interface ObjectExpression extends NodeBase {
  readonly kind: "object";
  readonly properties: readonly Property[];
}

export interface Name extends NodeBase {
  readonly kind: "name";
  readonly name: string;
}

/** `of.key` or `of[key]`. */
interface Access extends NodeBase {
  readonly kind: "access";
  readonly of: Expression;
  readonly key: Expression;
}

export interface Splat extends NodeBase {
  readonly kind: "splat";
  readonly of: Expression;
  /** Starts from a `SplatItem`. */
  readonly each: Expression;
}

interface SplatItem extends NodeBase {
  readonly kind: "splat-item";
}

export interface Call extends NodeBase {
  readonly kind: "call";
  readonly name: string;
  readonly args: readonly Expression[];
  /** Whether `...` follows the last argument. */
  readonly spreads: boolean;
}

export interface ForExpression extends NodeBase {
  readonly kind: "for";
  readonly makes: "tuple" | "object" | "groups" | "text";
  readonly keyName?: string;
  readonly valueName: string;
  readonly collection: Expression;
  readonly key?: Expression;
  readonly value: Expression;
  readonly condition?: Expression;
}

export interface Conditional extends NodeBase {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

interface Operation extends NodeBase {
  readonly kind: "operation";
  readonly operator: string;
  /** Absent for `!` and negation. */
  readonly left?: Expression;
  readonly right: Expression;
}

interface Parentheses extends NodeBase {
  readonly kind: "parentheses";
  readonly inner: Expression;
}
