// Runs tree-sitter's HCL grammar, and copies its tree out of WebAssembly memory.
import type { Parser, ParseState, Tree } from "web-tree-sitter";
import { LIMITS, pastLimit, TOO_DEEP } from "../../../base/limits";
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import { hclSyntaxError } from "./masks";

/** A node of tree-sitter's tree, copied out of WebAssembly memory. Only this folder knows its shape. */
export interface RawNode extends Range {
  readonly type: string;
  readonly children: RawNode[];
}

/** Each of these is one level of nesting. */
const LEVELS = new Set(["block", "expression", "operation", "template_directive"]);

/** How many characters the parser is given at a time. */
const CHUNK = 1000;
/** A parse has stalled if it takes longer than this. */
const STALL = { ms: 100, msPerCharacter: 0.01 };

let parser: Parser | undefined;
let loading: Promise<void> | undefined;

/** Undefined once the grammar is loaded. */
export function loadGrammar(): Promise<void> | undefined {
  return parser ? undefined : (loading ??= load());
}

async function load(): Promise<void> {
  const { Language, Parser, runtime, grammar } = await import("./binaries");
  await Parser.init({ wasmBinary: runtime });
  parser = new Parser().setLanguage(await Language.load(grammar));
}

/** For the masked text of a source. Throws `NotChecked` for a syntax error. */
export function parseByGrammar(masked: string, source: Source): RawNode {
  return withTree(masked, (tree) => {
    if (tree.rootNode.hasError) throw hclSyntaxError(source, firstErrorIn(tree));
    return copyOut(tree, source);
  });
}

/** Its offset; undefined if the masked text has none. */
export function firstErrorOf(masked: string): number | undefined {
  return withTree(masked, (tree) => (tree.rootNode.hasError ? firstErrorIn(tree) : undefined));
}

function withTree<T>(masked: string, read: (tree: Tree) => T): T {
  const tree = parse(masked);
  try {
    return read(tree);
  } finally {
    tree.delete();
  }
}

/**
 * Error recovery takes quadratic time, so the parser is given no more text soon after its first error. Only its log
 * tells of every error, and that is ten times slower, so it is turned on only once a parse has stalled.
 */
function parse(text: string, isLogged = false): Tree {
  if (!parser) throw new Error("The HCL grammar is not loaded.");
  const began = performance.now();
  let [end, sawError] = [text.length, false];
  const progressCallback = ({ hasError, currentOffset }: ParseState): boolean => {
    // It counts bytes of UTF-16.
    const offset = currentOffset / 2;
    if (hasError || sawError) end = Math.min(end, offset + CHUNK);
    return !isLogged && performance.now() - began > STALL.ms + offset * STALL.msPerCharacter;
  };
  const read = (offset: number): string => text.slice(offset, Math.min(offset + CHUNK, end));
  parser.setLogger(isLogged ? (message) => (sawError ||= message.startsWith("detect_error")) : null);
  const tree = parser.parse(read, null, { progressCallback });
  if (tree) return tree;
  parser.reset();
  return parse(text, true);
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

function copyOut(tree: Tree, source: Source): RawNode {
  const root: RawNode = { type: "file", start: 0, end: source.text.length, children: [] };
  const open = [{ node: root, depth: 0 }];
  const cursor = tree.walk();
  try {
    if (!cursor.gotoFirstChild()) return root;
    for (let parent = open.at(-1); parent; parent = open.at(-1)) {
      const node: RawNode = { type: cursor.nodeType, start: cursor.startIndex, end: cursor.endIndex, children: [] };
      const depth = parent.depth + Number(LEVELS.has(node.type));
      if (depth > LIMITS.nesting) {
        throw pastLimit(TOO_DEEP, source.locate(node.start, node.start + 1));
      }
      if (node.type !== "comment") parent.node.children.push(node);
      if (cursor.gotoFirstChild()) open.push({ node, depth });
      else while (!cursor.gotoNextSibling() && open.pop() && open.length > 0) cursor.gotoParent();
    }
    return root;
  } finally {
    cursor.delete();
  }
}
