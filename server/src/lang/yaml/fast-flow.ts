// The fast path for brackets: JSON, and lists such as `["ALL"]` or `{ key: a, effect: NoSchedule }`.
import { addEntry, type TreeBuilder } from "./builder";
import { QUOTED, scalarAt } from "./fast-scalars";
import type { Collection, YamlNode } from "./tree";

const SCALAR = new RegExp(String.raw`${QUOTED}|(?:[\w/.$~+]|-\d)[\w/.$~+=-]*`, "y");
/** YAML allows 1024 characters. */
export const LONGEST_KEY = 1000;

/** Reads one collection with all that is in it. It gives up at anything unusual, such as a comment or a trailing comma. */
export class FlowReader {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly builder: TreeBuilder,
    /** Inside a block, further lines would have to be indented. */
    private readonly mayBreakLines: boolean,
  ) {}

  read(start: number, depth: number): YamlNode | undefined {
    this.at = start;
    return this.value(depth);
  }

  private value(depth: number): YamlNode | undefined {
    const { text, at: start } = this;
    const first = text[start];
    if (first === "[" || first === "{") return this.collection(first === "[" ? "list" : "map", depth);
    return this.scalar(depth);
  }

  private scalar(depth: number): YamlNode | undefined {
    const { text, at: start } = this;
    SCALAR.lastIndex = start;
    if (!SCALAR.test(text)) return undefined;
    this.builder.count(1, depth, start);
    this.at = SCALAR.lastIndex;
    return scalarAt(text, start, this.at);
  }

  private collection(kind: Collection["kind"], depth: number): Collection | undefined {
    const start = this.at++;
    this.builder.count(1, depth, start);
    const parent: Collection = { kind, start, end: start, flow: true, tag: undefined, anchored: false, entries: [] };
    const closer = kind === "list" ? "]" : "}";
    if (this.next() !== closer) {
      while (this.entry(parent, depth + 1)) {
        if (this.next() !== ",") return this.close(parent, closer);
        this.at++;
        this.next();
      }
      return undefined;
    }
    return this.close(parent, closer);
  }

  private close(parent: Collection, closer: string): Collection | undefined {
    if (this.text[this.at] !== closer) return undefined;
    parent.end = ++this.at;
    return parent;
  }

  /** Returns whether it could be read. */
  private entry(parent: Collection, depth: number): boolean {
    const { text, at: start } = this;
    let [key, indicatorEnd]: [YamlNode?, number?] = [];
    if (parent.kind === "map") {
      key = this.scalar(depth);
      if (key?.kind !== "scalar" || text[this.at] !== ":" || this.at - start > LONGEST_KEY) return false;
      indicatorEnd = ++this.at;
      // `a:b` is one word.
      if (key.style === "plain" && text[indicatorEnd] !== " ") return false;
      this.next();
    }
    const value = this.value(depth);
    if (value) addEntry(parent, { start, key, indicatorEnd, value });
    return value !== undefined;
  }

  /** Moves past white space, and returns the character there. */
  private next(): string | undefined {
    const { text, mayBreakLines } = this;
    let { at } = this;
    for (; ; at++) {
      const code = text.charCodeAt(at);
      if (code !== 32 && !(mayBreakLines && (code === 10 || (code === 13 && text[at + 1] === "\n")))) break;
    }
    this.at = at;
    return text[at];
  }
}
