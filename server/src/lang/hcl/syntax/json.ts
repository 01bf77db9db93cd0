// Terraform's JSON syntax, read into the same tree as HCL.
import { attempt, NotChecked, pastLimit } from "../../../base/limits";
import type { Source } from "../../../base/source";
import { YamlSyntax } from "../../yaml/edit/syntax";
import { parseTree } from "../../yaml/parse";
import { isCollection, YamlDocument, type ScalarNode, type YamlEntry, type YamlNode } from "../../yaml/tree";
import type { Block, Expression, HclFile, Item, JsonForm, Label, Property } from "./ast";
import { labelCountOf, stringsIn, type BlockSchema, type SchemaPosition, type Strings } from "./json-schema";
import { hclSyntaxError } from "./masks";
import { parseExpression, parseTemplateFile } from "./parse";
import { mapChildren, spanOf } from "./walk";

/** The name of a comment in a body. */
const COMMENT = "//";
const ESCAPED_TAG = /\$\$\{|%%\{/g;

/** Throws `NotChecked`. With no schema it is a variable file, which has only plain values. `loadGrammar` comes first. */
export function parseJson(source: Source, schema?: BlockSchema): HclFile {
  const items: Item[] = [];
  const file: HclFile = { source, items, comments: [], isJson: true };
  const document = parseStrictJson(source);
  for (const item of new JsonReader(file, document, schema).items(document.tree.root, { types: [], label: "" }))
    items.push(item);
  return file;
}

/** The YAML parser gives the offsets. It accepts far more than JSON, so `JSON.parse` decides what is valid. */
function parseStrictJson(source: Source): YamlDocument {
  const tree = parseTree(source.text);
  if ("failure" in tree && tree.failure === "limit") {
    throw pastLimit(tree.message, source.locate(tree.offset, tree.offset + 1));
  }
  const at = strictErrorIn(source.text) ?? ("failure" in tree ? tree.offset : undefined);
  if (at === undefined && !("failure" in tree)) return new YamlDocument(source, tree);
  throw hclSyntaxError(source, at ?? 0, "the JSON has a syntax error here");
}

function strictErrorIn(text: string): number | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const message = error instanceof Error ? error.message : "";
    // The engine gives an offset, or else the ten characters on each side.
    const [, offset] = /at position (\d+)/.exec(message) ?? [];
    const [, cut, around] = /^Unexpected token '[^]', (\.{3})?"([^]*)"(?:\.{3})? is not/.exec(message) ?? [];
    return around === undefined ? Number(offset ?? text.length) : Math.max(0, text.indexOf(around)) + (cut ? 10 : 0);
  }
}

class JsonReader {
  constructor(
    private readonly file: HclFile,
    private readonly document: YamlDocument,
    private readonly schema: BlockSchema | undefined,
  ) {}

  items(body: YamlNode, place: SchemaPosition): Item[] {
    const names = new Set<string>();
    return this.fieldsOf(body).flatMap((field): Item | Item[] => {
      const name = labelAt(field);
      if (name.text === COMMENT) return [];
      const holdsObjects = bodiesIn(field.value).some(({ kind }) => kind === "map");
      const labels = this.schema && labelCountOf(name.text, place, holdsObjects, this.schema);
      if (labels !== undefined && (labels > 0 || bodiesIn(field.value).every(isBody))) {
        return this.blocks(field, name, labels, place);
      }
      // Objects may be the blocks of a provider whose schema we lack.
      if (names.has(name.text) && !holdsObjects) {
        throw hclSyntaxError(this.file.source, field.start, "Terraform takes each argument only once");
      }
      names.add(name.text);
      const value = this.expression(field.value, this.schema ? stringsIn(name.text, place) : "text");
      return { kind: "attribute", ...this.at(field.start, field), name: name.text, nameRange: name, value };
    });
  }

  /** Each label is the name of a field, one level further in. */
  private blocks(field: YamlEntry, type: Label, wanted: number, around: SchemaPosition, labels: Label[] = []): Block[] {
    if (labels.length < wanted) {
      const fields = this.fieldsOf(field.value);
      return fields.flatMap((inner) => this.blocks(inner, type, wanted, around, [...labels, labelAt(inner)]));
    }
    const label = around.types.length === 0 ? (labels[0]?.text ?? "") : around.label;
    const place = { types: [...around.types, type.text], label };
    return bodiesIn(field.value).map((body) => ({
      kind: "block",
      ...this.at(body.start, field, body),
      type: type.text,
      nameRange: type,
      labels,
      open: body.start,
      items: this.items(body, place),
    }));
  }

  /** Wherever Terraform wants an object, it also takes an array of them, or null. */
  private fieldsOf(node: YamlNode): YamlEntry[] {
    const objects = bodiesIn(node).filter((each) => !isJsonNull(each));
    const other = objects.find(({ kind }) => kind !== "map");
    if (other) throw hclSyntaxError(this.file.source, other.start, "Terraform wants a JSON object here");
    return objects.filter(isCollection).flatMap(({ entries }) => entries);
  }

  private at(start: number, field: YamlEntry, node = field.value): Pick<Item, "file" | "start" | "end" | "json"> {
    return { file: this.file, start, end: node.end, json: { syntax: new YamlSyntax(this.document, node, field) } };
  }

  /** Throws `NotChecked` for a template with a syntax error. */
  private expression(node: YamlNode, strings: Strings): Expression {
    const json = { syntax: new YamlSyntax(this.document, node), escapes: strings === "template" };
    const at = { file: this.file, start: node.start, end: node.end, json };
    if (isCollection(node)) {
      return node.kind === "list"
        ? { kind: "tuple", ...at, items: node.entries.map(({ value }) => this.expression(value, strings)) }
        : { kind: "object", ...at, properties: node.entries.map((field) => this.property(field, strings)) };
    }
    if (node.kind === "alias") throw new Error("JSON has no aliases.");
    const { text } = node;
    if (node.style === "plain") {
      return { kind: "literal", ...at, text, type: text === "null" ? text : /^[tf]/.test(text) ? "boolean" : "number" };
    }
    const content = strings === "template" ? text.replace(ESCAPED_TAG, (tag) => tag.slice(1)) : text;
    return this.hclIn(node, strings, json) ?? { kind: "literal", ...at, type: "string", text: content };
  }

  private property(field: YamlEntry, strings: Strings): Property {
    const { key = field.value, value, start, end } = field;
    // Where a provider's schema is not known, this may be the comment of a block.
    const inner = key.kind === "scalar" && key.text === COMMENT ? "text" : strings;
    const json = { syntax: new YamlSyntax(this.document, value, field), escapes: strings === "template" };
    const at = { file: this.file, start, end, json };
    return { kind: "property", ...at, key: this.expression(key, strings), value: this.expression(value, inner) };
  }

  /** HCL inside a string is parsed on its own, and then given its place in the file. */
  private hclIn(node: ScalarNode, strings: Strings, json: JsonForm): Expression | undefined {
    if (strings === "text" || (strings === "template" && isPlainLine(node.text))) return undefined;
    const source = contentOf(this.file.source, node);
    const parsed = attempt(() => (strings === "code" ? parseExpression : parseTemplateFile)(source));
    if (parsed instanceof NotChecked) {
      // Old forms such as `"*"` are no expressions, and are left as text.
      if (strings === "code") return undefined;
      const { locate, text } = this.file.source;
      throw new NotChecked(parsed.message, parsed.at, parsed.unreadable && locate(0, text.length), parsed.limit);
    }
    // A lone interpolation is how JSON writes any expression, so it stands for the whole string.
    const original = parsed.kind === "parentheses" ? parsed.inner : parsed;
    const range = original.kind === "template" ? { start: node.start, end: node.end } : {};
    return { ...this.adopt(original), ...range, json, original };
  }

  /** Moves a node that was parsed from a string into the file, whose offsets are those of the node's span. */
  private adopt<T extends Expression | Property>(original: T): T {
    const { start, end } = spanOf(original);
    const copy = mapChildren(original, (child) => this.adopt(child));
    return { ...copy, file: this.file, start, end, original };
  }
}

function labelAt({ key, start }: YamlEntry): Label {
  return { text: key?.kind === "scalar" ? key.text : "", start: start + 1, end: (key?.end ?? start + 2) - 1 };
}

function bodiesIn(node: YamlNode): YamlNode[] {
  if (node.kind === "list") return node.entries.map(({ value }) => value);
  return isJsonNull(node) ? [] : [node];
}

function isBody(node: YamlNode): boolean {
  return bodiesIn(node).every((each) => each.kind === "map" || isJsonNull(each));
}

function isJsonNull(node: YamlNode): boolean {
  return node.kind === "scalar" && node.style === "plain" && node.text === "null";
}

/** Text of several lines may be a document, whose lines have to keep their places as those of a heredoc do. */
function isPlainLine(text: string): boolean {
  return !/[$%]\{|\n./.test(text.replace(ESCAPED_TAG, ""));
}

/** The text of a JSON string, with its escapes undone. */
function contentOf(outer: Source, { start, end, text }: ScalarNode): Source {
  const offsets: number[] = [];
  for (let at = start + 1; at < end; at += outer.text[at] !== "\\" ? 1 : outer.text[at + 1] === "u" ? 6 : 2)
    offsets.push(at);
  const outward = (offset: number): number => offsets[offset] ?? end - 1;
  return {
    text,
    locate: (from, to) => outer.locate(outward(from), outward(to)),
    change: (from, to, inserted) => outer.change(outward(from), outward(to), JSON.stringify(inserted).slice(1, -1)),
  };
}
