// Reads one table out of computed TOML, as Bottlerocket's settings are.
import { ParseError, parseTOML, type AST } from "toml-eslint-parser";
import type { Edit, Patch } from "../../../base/edit";
import { NotChecked, pastLimit } from "../../../base/limits";
import { lineEnd } from "../../../base/lines";
import type { Field, Origin, Value } from "../../../base/value";
import type { HclRendering } from "./rendering";

/** The table of this name, in all the ways that TOML can spell it, or where in the rendering it is no TOML. */
export function tableIn(rendering: HclRendering, name: string): Field | NotChecked | undefined {
  try {
    return new TableReader(rendering).table(parseTOML(rendering.text).body[0], name);
  } catch (error) {
    if (error instanceof RangeError) return pastLimit("its TOML is nested too deep", rendering.source.locate(0, 1));
    if (!(error instanceof ParseError)) throw error;
    const at = rendering.source.locate(error.index, lineEnd(rendering.text, error.index));
    // A code point is the one thing from the text that the library's messages have.
    const cause = error.message.toLowerCase().replace(/(?<=code point) \S+/, "");
    return new NotChecked(`this is not valid TOML (${cause})`, at);
  }
}

class TableReader {
  constructor(private readonly rendering: HclRendering) {}

  table({ body }: AST.TOMLTopLevelTable, name: string): Field | undefined {
    const pairs = body.flatMap((item) => (item.type === "TOMLTable" ? item.body : item));
    const entries = pairs.flatMap((pair) => {
      const keys = [...(pair.parent.type === "TOMLTable" ? pair.parent.key.keys : []), ...pair.key.keys];
      const index = keys.findIndex((key) => nameOf(key) === name);
      const [own, ...below] = keys.slice(index);
      return index >= 0 && own ? { own, below, value: pair.value } : [];
    });
    const [first] = entries;
    if (!first) return undefined;
    const origin = this.originOf(first.own);
    if (first.below.length === 0) return { name, origin, value: this.value(first.value) };
    const fields = entries.flatMap(({ below, value }) => this.field(below, value));
    return { name, origin, value: { kind: "map", fields, origin } };
  }

  /** A key with a dot and no quotes makes a table. */
  private field([key, ...deeper]: AST.TOMLKey["keys"], node: AST.TOMLContentNode): Field[] {
    if (!key || this.hasHole(key)) return [];
    const rest = deeper.at(-1);
    const whole = rest && { span: this.rendering.locate(key.range[0], rest.range[1]) };
    const value: Value = whole ? { kind: "map", fields: this.field(deeper, node), origin: whole } : this.value(node);
    return [{ name: nameOf(key), origin: this.originOf(key), value }];
  }

  private value(node: AST.TOMLContentNode): Value {
    const origin = this.originOf(node);
    if (node.type === "TOMLArray") {
      const items = node.elements.map((element) => this.value(element));
      return { kind: "list", items, origin, partial: this.rendering.hasGap(...node.range) };
    }
    if (node.type === "TOMLInlineTable")
      return { kind: "map", fields: node.body.flatMap(({ key, value }) => this.field(key.keys, value)), origin };
    if (this.hasHole(node)) return { kind: "unknown", origin };
    if (node.kind === "string") return { kind: "scalar", type: "string", text: node.value, origin };
    const type = node.kind === "boolean" ? node.kind : "datetime" in node ? "timestamp" : "number";
    return { kind: "scalar", type, text: this.rendering.text.slice(...node.range), origin };
  }

  private hasHole({ range }: AST.TOMLNode): boolean {
    return this.rendering.hasGap(...range) || this.rendering.between(...range).some(({ piece }) => piece.hole);
  }

  private originOf(node: AST.TOMLNode): Origin {
    const replace = (start: number, end: number, text: string): Patch | undefined => {
      const change = this.rendering.change(start, end, text);
      return change && { changes: [change] };
    };
    const write = (edit: Edit): Patch | undefined => {
      const to = edit.op === "set" ? edit.to : edit.op === "rename" ? edit.name : undefined;
      // Anything else would need escaping for TOML, and again for the template.
      if (typeof to === "string") return /^[\w./:-]*$/.test(to) ? replace(...node.range, `"${to}"`) : undefined;
      const siblings = edit.op === "remove" && node.parent?.type === "TOMLArray" ? node.parent.elements : [];
      const previous = siblings[siblings.findIndex((each) => each === node) - 1];
      return previous && replace(previous.range[1], node.range[1], "");
    };
    return { span: this.rendering.locate(...node.range), syntax: { write } };
  }
}

function nameOf(key: AST.TOMLBare | AST.TOMLQuoted): string {
  return key.type === "TOMLBare" ? key.name : key.value;
}
