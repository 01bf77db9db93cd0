// JSON values as expressions. HCL inside a string is parsed on its own, and then takes its place in the file.
import { attempt, NotChecked } from "../../../base/limits";
import type { Source } from "../../../base/source";
import { YamlSyntax } from "../../yaml/edits";
import type { Page } from "../../yaml/page";
import { isCollection, type ScalarNode, type YamlEntry, type YamlNode as JsonNode } from "../../yaml/tree";
import type { Expression, HclFile, JsonForm, Property } from "./ast";
import type { Strings } from "./json-schema";
import { parseExpression, parseTemplateFile } from "./template-file";
import { mapChildren, spanOf } from "./walk";

const ESCAPED_TAG = /\$\$\{|%%\{/g;

export class ExpressionReader {
  constructor(
    private readonly file: HclFile,
    private readonly page: Page,
  ) {}

  /** Throws `NotChecked` for a template with a syntax error. */
  read(node: JsonNode, strings: Strings): Expression {
    const json = { syntax: new YamlSyntax(this.page, node), escapes: strings === "template" };
    const at = { file: this.file, start: node.start, end: node.end, json };
    if (isCollection(node)) {
      return node.kind === "list"
        ? { kind: "tuple", ...at, items: node.members.map(({ value }) => this.read(value, strings)) }
        : { kind: "object", ...at, properties: node.members.map((field) => this.property(field, strings)) };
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
    const inner = key.kind === "scalar" && key.text === "//" ? "text" : strings;
    const json = { syntax: new YamlSyntax(this.page, value, field), escapes: strings === "template" };
    const at = { file: this.file, start, end, json };
    return { kind: "property", ...at, key: this.read(key, strings), value: this.read(value, inner) };
  }

  private hclIn(node: ScalarNode, strings: Strings, json: JsonForm): Expression | undefined {
    if (strings === "text" || (strings === "template" && isPlainLine(node.text))) return undefined;
    const source = contentOf(this.file.source, node);
    const parsed = attempt(() => (strings === "code" ? parseExpression : parseTemplateFile)(source));
    if (parsed instanceof NotChecked) {
      // Old forms such as `"*"` are no expressions, and are left as text.
      if (strings === "code") return undefined;
      const { locate, text } = this.file.source;
      throw new NotChecked(parsed.message, parsed.at, parsed.unreadable && locate(0, text.length));
    }
    // A lone interpolation is how JSON writes any expression, so it stands for the whole string.
    const original = parsed.kind === "parentheses" ? parsed.inner : parsed;
    const range = original.kind === "template" ? { start: node.start, end: node.end } : {};
    return { ...this.adopt(original), ...range, json, original };
  }

  /** The source is a whole file, so the offsets of a span are its own. */
  private adopt<T extends Expression | Property>(original: T): T {
    const { start, end } = spanOf(original);
    const copy = mapChildren(original, (child) => this.adopt(child));
    return { ...copy, file: this.file, start, end, original };
  }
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
