import { innermost, type Data, type Patch, type Syntax } from "../../../base/edit";
import { textOf } from "../syntax/walk";
import { patchOf } from "./patch";
import { printData } from "./print";
import { NodeSyntax } from "./syntax";

/** Puts a loop around the list that a property holds, which takes the fields with these values out of each entry. */
export function filterFields(syntax: Syntax | undefined, unwanted: readonly Data[]): Patch | undefined {
  const property = syntax && innermost(syntax);
  if (!(property instanceof NodeSyntax) || property.node.kind !== "property") return undefined;
  const { value } = property.node;
  const written = textOf(value).replaceAll("\r\n", "\n");
  const list = value.kind === "conditional" ? `(${written})` : written;
  const test = unwanted.map((data) => `value != ${printData(data)}`).join(" && ");
  const text = `[for entry in ${list} : { for name, value in entry : name => value if ${test} }]`;
  return patchOf(value.file, [{ start: value.start, end: value.end, text }]);
}
