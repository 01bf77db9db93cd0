// Writes HCL in Terraform's JSON syntax, for tests that want the same result from both.
import type { Expression, Item } from "../../server/src/lang/hcl/syntax/ast";
import { stringLiteralOf, textOf } from "../../server/src/lang/hcl/syntax/walk";
import type { Files } from "../support/project";
import { parse } from "./hcl";

const CODE = [
  "variable.type",
  "lifecycle.ignore_changes",
  "dynamic.iterator",
  "resource.provider",
  "resource.depends_on",
];

export function asJson(files: Files): Files {
  const entries = Object.entries(files).map(([name, text]) => {
    if (name === ".gitignore") return [name, text.replace(/\.tfvars$/gm, "$&.json")];
    if (!/\.(tf|tofu|tfvars)$/.test(name)) return [name, text];
    return [`${name}.json`, `${JSON.stringify(bodyOf(parse(text).items, ""), undefined, 2)}\n`];
  });
  return Object.fromEntries(entries);
}

function bodyOf(items: readonly Item[], parent: string): Record<string, unknown> {
  const body: Record<string, unknown> = {};
  for (const item of items) {
    if (item.kind === "attribute") {
      const isCode = CODE.includes(`${parent}.${item.name}`);
      body[item.name] = isCode ? codeOf(item.value) : dataOf(item.value, parent !== "" && parent !== "variable");
      continue;
    }
    const path = [item.type, ...item.labels.map(({ text }) => text)];
    const name = path.pop() ?? "";
    const holder = path.reduce((outer, key) => (outer[key] ??= {}) as typeof body, body);
    const inner = bodyOf(item.items, item.type);
    holder[name] = name in holder ? [holder[name], inner].flat() : inner;
  }
  return body;
}

function codeOf(node: Expression): unknown {
  return node.kind === "tuple" ? node.items.map(codeOf) : (stringLiteralOf(node) ?? textOf(node));
}

function dataOf(node: Expression, isTemplate: boolean): unknown {
  if (node.kind === "tuple") return node.items.map((item) => dataOf(item, isTemplate));
  if (node.kind === "object") {
    return Object.fromEntries(
      node.properties.map(({ key, value }) => [dataOf(key, isTemplate), dataOf(value, isTemplate)]),
    );
  }
  if (node.kind === "template") return templateOf(textOf(node));
  if (node.kind !== "literal") return `\${${textOf(node)}}`;
  if (node.type === "string") return escaped(node.text, isTemplate);
  return node.type === "number" ? Number(node.text) : JSON.parse(node.text);
}

const escaped = (text: string, isTemplate: boolean): string => (isTemplate ? text.replace(/([$%])\{/g, "$1$1{") : text);

function templateOf(written: string): string {
  if (!written.startsWith("<<")) return written.includes("\\") ? `\${${written}}` : written.slice(1, -1);
  const lines = written.split("\n").slice(1, -1);
  const margins = lines.map((line) => line.search(/\S/)).filter((margin) => margin >= 0);
  return lines.map((line) => `${line.slice(written.startsWith("<<-") ? Math.min(...margins) : 0)}\n`).join("");
}
