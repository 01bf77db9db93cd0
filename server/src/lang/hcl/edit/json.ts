// Edits in Terraform's JSON syntax. The YAML editor writes them; this finds the JSON values that an item stands for.
import { uniqueBy } from "../../../base/collections";
import { combine, isDataList, isDataMap, type Data, type Edit, type Patch } from "../../../base/edit";
import { insertion } from "../../yaml/edit/entries";
import { printFlow } from "../../yaml/edit/print";
import { YamlSyntax } from "../../yaml/edit/syntax";
import type { Block, HclNode, Item } from "../syntax/ast";
import { isDynamic } from "../syntax/walk";
import { renameItems } from "./blocks";

/** `into` is the node that a move or merge aims at. */
export function editJson({ json }: HclNode, edit: Edit, into?: HclNode): Patch | undefined {
  if (!json) return undefined;
  if ("into" in edit) return into?.json && json.syntax.write({ ...edit, into: into.json.syntax });
  return json.syntax.write(json.escapes ? withTagsEscaped(edit) : edit);
}

/** `into` is the block that a move aims at, or the last of those that a merge does. */
export function editJsonItems(items: readonly Item[], edit: Edit, into: Block | undefined): Patch | undefined {
  const fields = new Set(items.flatMap(({ json }) => (json ? [json.syntax.field] : [])));
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return undefined;
  if (edit.op === "rename") return rename(items, edit);
  if (edit.op === "append") return last.kind === "block" ? append(last, edit.entries) : undefined;
  if (edit.op === "set") return first.kind === "attribute" ? editJson(first.value, edit) : undefined;

  // The removals of two neighbours would claim the same comma.
  const field = fields.size === 1 ? wholeFieldOf(first) : undefined;
  if (edit.op === "remove") return field?.write(edit);
  if (edit.op === "merge") {
    const list = into && !isDynamic(into) && !isDynamic(first) ? wholeFieldOf(into) : undefined;
    return list && field?.write({ ...edit, into: list });
  }
  if (edit.op !== "move" || !into?.json) return undefined;
  if (!isDynamic(first)) return field?.write({ ...edit, into: into.json.syntax });
  const isAlone = field?.field !== first.json?.syntax.field;
  const dynamics = edit.path.length === 0 ? into.items.find(isDynamic)?.json?.syntax : undefined;
  // A second `dynamic` key is valid, but most other readers of JSON would drop the first.
  if (dynamics?.field) {
    const target = new YamlSyntax(dynamics.document, dynamics.field.parent);
    return isAlone ? undefined : field?.write({ ...edit, into: target });
  }
  return field?.write({ ...edit, into: into.json.syntax, path: isAlone ? edit.path : [...edit.path, "dynamic"] });
}

export function editJsonBlock(block: Block, edit: Edit): Patch | undefined {
  const syntax = block.json?.syntax;
  if (edit.op === "remove") return (syntax?.node === syntax?.field?.value ? wholeFieldOf(block) : syntax)?.write(edit);
  const fits = edit.op === "add-field" || (edit.op === "set" && isDataMap(edit.to) && block.labels.length === 0);
  return fits ? syntax?.write(withTagsEscaped(edit)) : undefined;
}

/** The field that holds an item. For the only block of a `dynamic`, which must not be empty, it is that field. */
function wholeFieldOf(item: Item): YamlSyntax | undefined {
  const { document, field } = item.json?.syntax ?? {};
  const outer = isDynamic(item) && field?.parent.entries.length === 1 ? field.parent.holder : field;
  return document && outer && new YamlSyntax(document, outer.value, outer);
}

/** A name is written in JSON as it is in HCL. */
function rename(items: readonly Item[], edit: Edit & { readonly op: "rename" }): Patch | undefined {
  const [first] = items;
  const splices = renameItems(items, edit);
  if (!first || !splices) return undefined;
  const changes = uniqueBy(splices, ({ start }) => start).flatMap(
    ({ start, end, text }) => first.file.source.change(start, end, text) ?? [],
  );
  const values = edit.value === undefined ? [] : [editJsonItems(items, { op: "set", to: edit.value }, undefined)];
  return combine([{ changes }, ...values]);
}

function append(last: Block, entries: readonly Data[]): Patch | undefined {
  const list = isDynamic(last) ? undefined : wholeFieldOf(last);
  if (list?.node.kind !== "map") return list?.write(withTagsEscaped({ op: "append", entries }));
  const added = entries.map((entry) => `, ${printFlow(escaped(entry), list.document.layout)}`).join("");
  return list.document.patch([insertion(last.start, "["), insertion(last.end, `${added}]`)], false);
}

function withTagsEscaped(edit: Edit): Edit {
  if (edit.op === "set") return { ...edit, to: escaped(edit.to) };
  if (edit.op === "append") return { ...edit, entries: edit.entries.map(escaped) };
  return "value" in edit && edit.value !== undefined ? { ...edit, value: escaped(edit.value) } : edit;
}

/** The data, with nothing left in its strings that would open a template's tag. */
function escaped(data: Data): Data {
  if (typeof data === "string") return data.replace(/([$%])\{/g, "$1$1{");
  if (isDataList(data)) return data.map(escaped);
  if (!isDataMap(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, escaped(value)]));
}
