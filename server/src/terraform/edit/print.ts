import { type Data, isDataList, isDataMap } from "../../values/edit";
import { align } from "./alignment";

const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  '"': '\\"',
  "\\": "\\\\",
  "${": "$${",
  "%{": "%%{",
};

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_][\w-]*$/.test(name);
}

export function printString(text: string): string {
  const escape = (found: string): string => ESCAPES[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/["\\]|[$%]\{|\p{Cc}/gu, escape)}"`;
}

/** A first key `for` would open a loop. */
export function printKey(name: string): string {
  return isIdentifier(name) && name !== "for" ? name : printString(name);
}

/** An object takes one line, and a list of objects one for each. Lines after the first are not indented yet. */
export function printData(data: Data): string {
  if (typeof data === "string") return printString(data);
  if (isDataList(data)) {
    const items = data.map(printData);
    if (!data.some(isDataMap)) return `[${items.join(", ")}]`;
    return enclose(
      "[",
      items.map((item) => `${item},`),
      "]",
    );
  }
  if (!isDataMap(data)) return String(data);
  const properties = Object.entries(data).map(([name, value]) => `${printKey(name)} = ${printData(value)}`);
  if (properties.some((property) => property.includes("\n"))) return enclose("{", properties, "}");
  return properties.length === 0 ? "{}" : `{ ${properties.join(", ")} }`;
}

/** Undefined for data that no block can hold. */
export function printBlock(header: string, data: Data): string | undefined {
  if (!isDataMap(data) || !Object.keys(data).every(isIdentifier)) return undefined;
  const attributes = Object.entries(data).map(([name, value]) => `${name} = ${printData(value)}`);
  return enclose(`${header} {`, attributes, "}");
}

/** Each member on its own line, one level in. */
export function enclose(open: string, members: readonly string[], close: string): string {
  if (members.length === 0) return open + close;
  return align(`${open}\n  ${indent(members.join("\n"), "  ")}\n${close}`);
}

/** Indents every line but the first, which continues a line that is indented already. */
export function indent(text: string, indentation: string): string {
  return text.replace(/\n(?!\r?\n)/g, `\n${indentation}`);
}
