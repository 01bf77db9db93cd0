// Terraform's JSON syntax, read into the same tree as HCL.
import { NotChecked } from "../../../base/limits";
import type { Source } from "../../../base/source";
import { YamlSyntax } from "../../yaml/edits";
import { Page } from "../../yaml/page";
import { parseTree } from "../../yaml/parse";
import { isCollection, type YamlEntry, type YamlNode as JsonNode } from "../../yaml/tree";
import type { Block, HclFile, Item, Label } from "./ast";
import { hclSyntaxError } from "./errors";
import { ExpressionReader } from "./json-expressions";
import { labelCountOf, stringsIn, type BlockSchema, type SchemaPosition } from "./json-schema";

/** The name of a comment in a body. */
const COMMENT = "//";

/** Throws `NotChecked`. With no schema it is a variable file, which has only plain values. `loadGrammar` comes first. */
export function parseJson(source: Source, schema?: BlockSchema): HclFile {
  const items: Item[] = [];
  const file: HclFile = { source, items, comments: [], isJson: true };
  const page = pageOf(source);
  for (const item of new BodyReader(file, page, schema).items(page.tree.root, { types: [], label: "" }))
    items.push(item);
  return file;
}

/** The YAML parser knows where everything is, but takes far more than JSON. */
function pageOf(source: Source): Page {
  const tree = parseTree(source.text);
  if ("failure" in tree && tree.failure === "limit") {
    throw new NotChecked(tree.message, source.locate(tree.offset, tree.offset + 1));
  }
  const at = strictErrorIn(source.text) ?? ("failure" in tree ? tree.offset : undefined);
  if (at === undefined && !("failure" in tree)) return new Page(source, tree);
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

class BodyReader {
  private readonly expressions: ExpressionReader;

  constructor(
    private readonly file: HclFile,
    private readonly page: Page,
    private readonly schema: BlockSchema | undefined,
  ) {
    this.expressions = new ExpressionReader(file, page);
  }

  items(body: JsonNode, place: SchemaPosition): Item[] {
    const names = new Set<string>();
    return this.fieldsOf(body).flatMap((field): Item | Item[] => {
      const name = labelAt(field);
      if (name.text === COMMENT) return [];
      const holdsObjects = bodiesIn(field.value).some(({ kind }) => kind === "map");
      const labels = this.schema && labelCountOf(name.text, place, holdsObjects, this.schema);
      if (labels !== undefined && (labels > 0 || bodiesIn(field.value).every(isBody))) {
        return this.blocks(field, name, [], labels, place);
      }
      // Objects may be the blocks of a provider whose schema we lack.
      if (names.has(name.text) && !holdsObjects) {
        throw hclSyntaxError(this.file.source, field.start, "Terraform takes each argument only once");
      }
      names.add(name.text);
      const value = this.expressions.read(field.value, this.schema ? stringsIn(name.text, place) : "text");
      return { kind: "attribute", ...this.at(field.start, field), name: name.text, nameRange: name, value };
    });
  }

  /** Each label is the name of a field, one level further in. */
  private blocks(
    field: YamlEntry,
    type: Label,
    labels: readonly Label[],
    wanted: number,
    around: SchemaPosition,
  ): Block[] {
    if (labels.length < wanted) {
      return this.fieldsOf(field.value).flatMap((inner) =>
        this.blocks(inner, type, [...labels, labelAt(inner)], wanted, around),
      );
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
  private fieldsOf(node: JsonNode): YamlEntry[] {
    const objects = bodiesIn(node).filter((each) => !isNull(each));
    const stray = objects.find(({ kind }) => kind !== "map");
    if (stray) throw hclSyntaxError(this.file.source, stray.start, "Terraform wants a JSON object here");
    return objects.filter(isCollection).flatMap(({ members }) => members);
  }

  private at(start: number, field: YamlEntry, node = field.value): Pick<Item, "file" | "start" | "end" | "json"> {
    return { file: this.file, start, end: node.end, json: { syntax: new YamlSyntax(this.page, node, field) } };
  }
}

function labelAt({ key, start }: YamlEntry): Label {
  return { text: key?.kind === "scalar" ? key.text : "", start: start + 1, end: (key?.end ?? start + 2) - 1 };
}

function bodiesIn(node: JsonNode): JsonNode[] {
  if (node.kind === "list") return node.members.map(({ value }) => value);
  return isNull(node) ? [] : [node];
}

function isBody(node: JsonNode): boolean {
  return bodiesIn(node).every((each) => each.kind === "map" || isNull(each));
}

function isNull(node: JsonNode): boolean {
  return node.kind === "scalar" && node.style === "plain" && node.text === "null";
}
