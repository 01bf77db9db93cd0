import { stringOf } from "../values/pieces";
import { type Action, isControl, type Node, type Operand, operandsIn } from "./template";

/** Lines that decide what kind of object a list is in, and at which level. */
const STRUCTURE = /^---|^[ -]*(kind|apiVersion|spec|template|jobTemplate):/m;
/** A flag that is given a value counts too. */
const KEYS = /\b\w+\+?["']?\s*:|--[\w-]+=/g;
const OPEN_STRUCTURE = /(^|\n)[ -]*(kind|apiVersion):[^\n]*$/;

interface Traits {
  /** It has, prints or reads a list. */
  readonly lists: boolean;
  /** It decides which object is printed. */
  readonly structure: boolean;
  /** It changes a map that others may read. */
  readonly effects: boolean;
}

const NO_TRAITS: Traits = { lists: false, structure: false, effects: false };

/**
 * Which parts of a chart's templates can have to do with a list, as far as their text tells. It only saves work and
 * steers the search for branches: every verdict comes from evaluation.
 */
export class Focus {
  private readonly traits = new Map<readonly Node[], Traits>();
  private readonly relevant = new Set<Node>();
  private readonly needed = new Set<Node>();
  private readonly idle = new Set<Node>();
  /** For each body whose idle nodes are yet to be marked. */
  private readonly deepest = new Map<readonly Node[], number>();
  private readonly particular = new Set<Action>();

  constructor(
    private readonly mentionsList: (text: string) => boolean,
    private readonly findDefine: (name: string) => readonly Node[] | undefined,
  ) {}

  /** Whether a template or define may print a list. This must be asked before any question about its nodes. */
  hasLists(body: readonly Node[]): boolean {
    return this.traitsOf(body).lists;
  }

  /** Whether the conditions that this node tests are worth trying the other way. */
  isRelevant(node: Node): boolean {
    return this.relevant.has(node);
  }

  /** The nodes of a template that can be passed over, since nothing that they print or assign can matter. */
  idleIn(body: readonly Node[]): ReadonlySet<Node> {
    this.traitsOf(body);
    const deepest = this.deepest.get(body);
    if (deepest !== undefined) this.markIdle(body, deepest, new Set());
    this.deepest.delete(body);
    return this.idle;
  }

  /** Whether an action is in a template or define that deals with a list, and not in a helper for any value. */
  isParticular(action: Action): boolean {
    return this.particular.has(action);
  }

  private traitsOf(body: readonly Node[]): Traits {
    const known = this.traits.get(body);
    if (known) return known;
    // A define may include itself.
    this.traits.set(body, NO_TRAITS);
    const place: Place = { listIndent: undefined, isOpenStructure: false, deepest: 0, listVariables: new Set() };
    const traits = this.scan(body, place);
    this.traits.set(body, traits);
    if (traits.lists) this.followVariables(body);
    this.deepest.set(body, place.deepest);
    return traits;
  }

  /** `isListDot` says that the dot may be a list, or an entry of one. */
  private scan(nodes: readonly Node[], place: Place, isListDot = false): Traits {
    let all = NO_TRAITS;
    for (const [index, node] of nodes.entries()) {
      let traits = NO_TRAITS;
      if (node.kind === "text") traits = this.text(stringOf(node.text), place);
      else if ("pipeline" in node) {
        traits = this.action(node, place.listVariables);
        if (traits.lists) for (const name of node.pipeline.variables) place.listVariables.add(name);
        const prints = node.kind === "print" && node.pipeline.variables.length === 0;
        if (prints && traits.lists && place.listIndent === undefined) place.deepest = Infinity;
        if (node.kind === "print" && (isListDot || place.listIndent !== undefined)) traits = { ...traits, lists: true };
        const next = nodes[index + 1];
        // Unless a line break follows, it decides where the next text begins.
        const isGlued = next?.kind === "text" && /^[^\r\n]*:(\s|$)/.test(stringOf(next.text));
        if (traits.structure || place.isOpenStructure || isGlued) this.needed.add(node);
        if (isControl(node)) {
          const body = this.scan(node.body, place, isListDot || (node.kind !== "if" && traits.lists));
          traits = union(traits, union(body, this.scan(node.otherwise, place, isListDot)));
        }
        if (traits.lists || traits.effects || (traits.structure && isControl(node))) this.relevant.add(node);
      }
      all = union(all, traits);
    }
    return all;
  }

  /** Follows the indentation, to know what is written inside a list. */
  private text(text: string, place: Place): Traits {
    const mentions = this.mentionsList(text);
    let lists = false;
    for (const [index, line] of mentions || place.listIndent !== undefined ? text.split("\n").entries() : []) {
      const indent = line.search(/\S/);
      if (indent < 0 || line[indent] === "#") continue;
      const isOutdented = index > 0 && indent < (place.listIndent ?? 0) + (line[indent] === "-" ? 0 : 1);
      if (isOutdented) place.listIndent = undefined;
      // Prose and queries speak of taints too, but only a key opens a list.
      if (mentions && line.match(KEYS)?.some(this.mentionsList)) place.listIndent ??= indent;
      lists ||= place.listIndent !== undefined;
      place.deepest = Math.max(place.deepest, place.listIndent ?? 0);
    }
    if (text.includes("\n") || !place.isOpenStructure) place.isOpenStructure = OPEN_STRUCTURE.test(text);
    return { lists, structure: STRUCTURE.test(text), effects: false };
  }

  private action({ pipeline }: Action, listVariables: ReadonlySet<string>): Traits {
    let traits = NO_TRAITS;
    for (const operand of operandsIn(pipeline)) {
      const word = wordOf(operand);
      // Libraries pass the names of defines around, so any string may be one.
      const define = operand.kind === "literal" ? this.findDefine(word) : undefined;
      const isSet = operand.kind === "function" && (word === "set" || word === "unset");
      const effects = isSet || (isMerge(operand) && pipeline.variables[0] === "$_");
      const lists = operand.kind !== "function" && (listVariables.has(word) || this.mentionsList(word));
      if (define)
        traits = union(traits, {
          ...this.traitsOf(define),
          effects: this.traitsOf(define).effects && pipeline.commands.length === 1,
        });
      traits = union(traits, { lists, effects, structure: false });
    }
    return traits;
  }

  /** An assignment is relevant if a relevant action reads its variable, and so is each control around it. */
  private followVariables(body: readonly Node[]): void {
    const wanted = new Set<string>();
    const visit = (nodes: readonly Node[]): boolean => {
      let isAny = false;
      for (const node of nodes.toReversed()) {
        if (!("pipeline" in node)) continue;
        this.particular.add(node);
        const inner = isControl(node) ? [visit(node.otherwise), visit(node.body)] : [];
        if (inner.includes(true) || node.pipeline.variables.some((name) => name !== "$_" && wanted.has(name)))
          this.relevant.add(node);
        if (!this.relevant.has(node)) continue;
        for (const operand of operandsIn(node.pipeline)) if (operand.kind === "variable") wanted.add(operand.name);
        isAny = true;
      }
      return isAny;
    };
    visit(body);
  }

  /** Goes backwards, so that `wanted` has the variables that are read further down. */
  private markIdle(nodes: readonly Node[], deepest: number, wanted: Set<string>): void {
    for (const node of nodes.toReversed()) {
      if (!("pipeline" in node)) continue;
      const operands = operandsIn(node.pipeline);
      const isLive = isControl(node)
        ? !this.isAside([node], deepest, wanted)
        : this.isLive(node, wanted) || (node.pipeline.variables.length > 0 && operands.some(isMerge));
      if (!isLive) {
        this.idle.add(node);
        continue;
      }
      if (isControl(node)) for (const branch of [node.otherwise, node.body]) this.markIdle(branch, deepest, wanted);
      for (const operand of operands) if (operand.kind === "variable") wanted.add(operand.name);
    }
  }

  private isLive(node: Action & Node, wanted: ReadonlySet<string>): boolean {
    const { variables, declares } = node.pipeline;
    // What `=` assigns may be read further up, in the next round of a loop.
    return this.relevant.has(node) || this.needed.has(node) || variables.some((name) => !declares || wanted.has(name));
  }

  /** Lines to the right of every list's key are not around a list, and these are not in one either. */
  private isAside(nodes: readonly Node[], deepest: number, wanted: ReadonlySet<string>): boolean {
    return nodes.every((node) => {
      if (node.kind === "text")
        return [...stringOf(node.text).matchAll(/\n( *)[^\s#]/g)].every(([, margin = ""]) => margin.length > deepest);
      if (!("pipeline" in node) || this.isLive(node, wanted)) return false;
      return !isControl(node) || this.isAside([...node.body, ...node.otherwise], deepest, wanted);
    });
  }
}

interface Place {
  /** The column of the list's key, while inside one. */
  listIndent: number | undefined;
  /** The line so far starts with `kind:` or `apiVersion:`. */
  isOpenStructure: boolean;
  /** The greatest column of any list's key so far. That of a key which an action prints is not known. */
  deepest: number;
  /** Those that were given something with a list. */
  readonly listVariables: Set<string>;
}

function isMerge(operand: Operand): boolean {
  return operand.kind === "function" && /^(must)?merge/i.test(operand.name);
}

function wordOf(operand: Operand): string {
  if (operand.kind === "literal") return typeof operand.value === "string" ? operand.value : "";
  return operand.kind === "pipeline" ? "" : operand.name;
}

function union(a: Traits, b: Traits): Traits {
  return { lists: a.lists || b.lists, structure: a.structure || b.structure, effects: a.effects || b.effects };
}
