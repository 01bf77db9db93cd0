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

/** A node of this kind, with fields of its own. */
type NodeOf<Kind extends string, Fields = object> = NodeBase & Readonly<{ kind: Kind } & Fields>;

/** A `key = value` in an object. A bare word as its key has become a string literal. */
export type Property = NodeOf<"property", { key: Expression; value: Expression }>;

export type Expression =
  | Literal
  | StringTemplate
  | Tuple
  | ObjectExpression
  | Name
  | Splat
  | Call
  | ForExpression
  | Conditional
  | Operation
  /** `of.key` or `of[key]`. */
  | NodeOf<"access", { of: Expression; key: Expression }>
  | NodeOf<"splat-item">
  | NodeOf<"parentheses", { inner: Expression }>;

/** Parts that are printed one after another. A `%{ if }` is a conditional, and a `%{ for }` a joined `for`. */
export type StringTemplate = NodeOf<"template", { parts: readonly Expression[] }>;
export type Tuple = NodeOf<"tuple", { items: readonly Expression[] }>;
export type ObjectExpression = NodeOf<"object", { properties: readonly Property[] }>;
export type Name = NodeOf<"name", { name: string }>;
/** `of[*].x`. `each` is the `.x`, and starts from a `splat-item`. */
export type Splat = NodeOf<"splat", { of: Expression; each: Expression }>;
/** It `spreads` if `...` follows the last argument. */
export type Call = NodeOf<"call", { name: string; args: readonly Expression[]; spreads: boolean }>;
export type Conditional = NodeOf<"conditional", { condition: Expression; whenTrue: Expression; whenFalse: Expression }>;
/** `!` and negation have no `left`. */
export type Operation = NodeOf<"operation", { operator: string; left?: Expression; right: Expression }>;

export interface Literal extends NodeBase {
  readonly kind: "literal";
  readonly type: "string" | "number" | "boolean" | "null";
  /** A string's content; else the text as written. */
  readonly text: string;
  /** It is a line of a template's own text, or part of one. */
  readonly isText?: boolean;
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
