// Reads and edits the `ignore_changes` of a resource.
import type { Patch } from "../../../base/edit";
import { addItems } from "../edit/items";
import { editJsonBlock } from "../edit/json";
import { patchOf } from "../edit/patch";
import { enclose } from "../edit/print";
import type { Block, Expression } from "../syntax/ast";
import { attributeOf, blocksOf, stepsOf, stringLiteralOf, textOf } from "../syntax/walk";
import { isOverridden } from "./module";

/** How much of a list `ignore_changes` covers. A path is names and indexes, as in `["spec", "0", "volume"]`. */
export function ignoredPartOf(resource: Block, path: readonly string[]): "all" | "entries" | "none" {
  const ignored = attributeOf(blocksOf(resource, "lifecycle")[0], "ignore_changes")?.value;
  if (!ignored) return "none";
  if (ignored.kind !== "tuple") return "all";
  const related = ignored.items
    .map(ignoredSteps)
    .filter((steps) => steps.every((step, index) => index >= path.length || step === path[index]));
  if (related.length === 0) return "none";
  return related.some((steps) => steps.length <= path.length) ? "all" : "entries";
}

/** What cannot be read as a path is taken to cover everything. */
function ignoredSteps(item: Expression): readonly string[] {
  return stringLiteralOf(item)?.match(/[\w-]+/g) ?? stepsOf(item) ?? [];
}

export function showIgnoredPath(path: readonly string[]): string {
  return path.join(".").replace(/\.(\d+)/g, "[$1]");
}

export function addIgnoreChanges(resource: Block, path: readonly string[]): Patch | undefined {
  if (isOverridden(resource)) return undefined;
  const [lifecycle] = blocksOf(resource, "lifecycle");
  const ignored = attributeOf(lifecycle, "ignore_changes")?.value;
  const reference = showIgnoredPath(path);
  if (resource.json) {
    if (ignored) return ignored.json?.syntax.write({ op: "append", entries: [reference] });
    const [name, value] = lifecycle ? ["ignore_changes", [reference]] : ["lifecycle", { ignore_changes: [reference] }];
    return editJsonBlock(lifecycle ?? resource, { op: "add-field", name, value });
  }
  if (ignored) return ignored.kind === "tuple" ? patchOf(resource.file, addItems(ignored, [reference])) : undefined;

  const attribute = `ignore_changes = [${reference}]`;
  if (lifecycle) return patchOf(resource.file, addItems(lifecycle, [attribute]));
  const splices = addItems(resource, [enclose("lifecycle {", [attribute], "}")]);
  const isSpaced = /\n\r?\n/.test(textOf(resource)) && !/\n\s*\n\s*\}$/.test(textOf(resource));
  const spaced = isSpaced ? splices?.map((splice) => ({ ...splice, text: `\n${splice.text}` })) : splices;
  return patchOf(resource.file, spaced);
}
