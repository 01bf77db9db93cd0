import type { Parser, Tree } from "web-tree-sitter";
import { LIMITS, NotChecked } from "../../values/limits";
import type { Source } from "../../values/source";
import type { Range } from "../../values/span";

/** A node of tree-sitter's tree, copied out of WebAssembly memory. Only this folder knows its shape. */
export interface RawNode extends Range {
  readonly type: string;
  readonly children: RawNode[];
}

export interface RawTree {
  readonly root: RawNode;
  readonly comments: readonly Range[];
}

/** Each of these is one level of nesting. */
const LEVELS = new Set(["block", "expression", "operation", "template_directive"]);

let parser: Parser | undefined;
let loading: Promise<void> | undefined;

/** Undefined once the grammar is loaded. */
export function loadGrammar(): Promise<void> | undefined {
  return parser ? undefined : (loading ??= load());
}

async function load(): Promise<void> {
  const [{ Language, Parser }, { runtime, grammar }] = await Promise.all([
    import("web-tree-sitter"),
    import("./binaries"),
  ]);
  await Parser.init({ wasmBinary: runtime });
  parser = new Parser().setLanguage(await Language.load(grammar));
}

/** Throws `NotChecked` for a syntax error. */
export function parseRaw(source: Source): RawTree {
  const text = maskEscapes(maskExponents(source.text));
  let tree = parse(text);
  try {
    if (tree.rootNode.hasError) {
      const separated = separateComputedKeys(text);
      if (separated !== text) {
        tree.delete();
        tree = parse(separated);
      }
    }
    if (tree.rootNode.hasError) throw syntaxError(source, firstErrorIn(tree));
    return copyOut(tree, source);
  } finally {
    tree.delete();
  }
}

/** The grammar recovers too poorly to trust any of a file that has an error, so the error spoils all of it. */
export function syntaxError(source: Source, at: number, reason = "the HCL has a syntax error here"): NotChecked {
  const { text } = source;
  const start = Math.min(at, Math.max(0, text.trimEnd().length - 1));
  const length = text.slice(start, start + 80).search(/\s|$/);
  return new NotChecked(reason, source.locate(start, start + length), source.locate(0, text.length));
}

function parse(text: string): Tree {
  const tree = parser?.parse(text);
  if (!tree) throw new Error("The HCL grammar is not loaded.");
  return tree;
}

// The masks keep every offset, and all names and strings are cut from the original text.

/** The grammar reads `1e3` as a number and then a word. */
function maskExponents(text: string): string {
  return text.replace(/(?<![\w.])\d+[eE][-+]?\d+/g, (number) => "0".repeat(number.length));
}

/** The grammar misses the escape in `$$${`. */
function maskEscapes(text: string): string {
  return text.replace(/(?<=\$)\$\$\{|(?<=%)%%\{/g, "___");
}

/** The grammar ignores line breaks, so it reads `a = b` and a next line `(c) = 2` as a call of `b`. */
function separateComputedKeys(text: string): string {
  let afterWord = false;
  const lines = text.split("\n").map((line) => {
    const separate = afterWord && /^\s*\(.*\)\s*[=:](?![=>])/.test(line);
    const code = line.replace(/"(?:[^"\\]|\\.)*"?|(#|\/\/).*/g, (match, comment) => (comment ? "" : match)).trimEnd();
    if (code !== "") afterWord = /\w$/.test(code);
    return separate && /^\s/.test(line) ? `,${line.slice(1)}` : line;
  });
  return lines.join("\n");
}

function firstErrorIn(tree: Tree): number {
  let node = tree.rootNode;
  for (;;) {
    const faulty = node.children.find((child) => child.hasError || child.isMissing);
    if (!faulty) break;
    node = faulty;
  }
  // An error node begins with whatever still parsed.
  return (node.children.find((child) => child.type !== "body" && child.type !== "comment") ?? node).startIndex;
}

function copyOut(tree: Tree, source: Source): RawTree {
  const root: RawNode = { type: "file", start: 0, end: source.text.length, children: [] };
  const comments: Range[] = [];
  const open = [{ node: root, depth: 0 }];
  const cursor = tree.walk();
  try {
    if (!cursor.gotoFirstChild()) return { root, comments };
    for (let parent = open.at(-1); parent; parent = open.at(-1)) {
      const node: RawNode = { type: cursor.nodeType, start: cursor.startIndex, end: cursor.endIndex, children: [] };
      const depth = parent.depth + Number(LEVELS.has(node.type));
      if (depth > LIMITS.nesting) {
        throw new NotChecked(
          `it is nested more than ${LIMITS.nesting} deep`,
          source.locate(node.start, node.start + 1),
        );
      }
      (node.type === "comment" ? comments : parent.node.children).push(node);
      if (cursor.gotoFirstChild()) open.push({ node, depth });
      else while (!cursor.gotoNextSibling() && open.pop() && open.length > 0) cursor.gotoParent();
    }
    return { root, comments };
  } finally {
    cursor.delete();
  }
}
