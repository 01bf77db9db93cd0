import { type Action, isControl, type Node, type Operand, operandsIn } from "./template";
import { stringOf } from "./text";

/** Lines that decide what kind of object a list is in, and at which level. */
const STRUCTURE = /^---|^[ -]*(kind|apiVersion|spec|template|jobTemplate):/m;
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

  /** Whether what it prints may matter. */
  isNeeded(node: Node): boolean {
    return this.relevant.has(node) || this.needed.has(node);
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
    const traits = this.scan(body, { listIndent: undefined, isOpenStructure: false });
    this.traits.set(body, traits);
    if (traits.lists) this.followVariables(body);
    return traits;
  }

  /** `isListDot` says that the dot may be a list, or an entry of one. */
  private scan(nodes: readonly Node[], place: Place, isListDot = false): Traits {
    let all = NO_TRAITS;
    for (const [index, node] of nodes.entries()) {
      let traits = NO_TRAITS;
      if (node.kind === "text") traits = this.text(stringOf(node.text), place);
      else if ("pipeline" in node) {
        traits = this.action(node);
        if (node.kind === "print" && (isListDot || place.listIndent !== undefined)) traits = { ...traits, lists: true };
        const next = nodes[index + 1];
        // Unless a line break follows, it decides where the next text begins.
        const isGlued = next?.kind === "text" && /^[^\r\n]*:(\s|$)/.test(stringOf(next.text));
        if (traits.structure || place.isOpenStructure || isGlued) this.needed.add(node);
        if (isControl(node)) {
          const body = this.scan(node.body, place, node.kind === "if" ? isListDot : traits.lists);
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
    let lists = mentions;
    for (const [index, line] of mentions || place.listIndent !== undefined ? text.split("\n").entries() : []) {
      const indent = line.search(/\S/);
      if (indent < 0 || line[indent] === "#") continue;
      const isOutdented = index > 0 && indent < (place.listIndent ?? 0) + (line[indent] === "-" ? 0 : 1);
      if (isOutdented) place.listIndent = undefined;
      lists ||= place.listIndent !== undefined;
      if (this.mentionsList(line)) place.listIndent ??= indent;
    }
    if (text.includes("\n") || !place.isOpenStructure) place.isOpenStructure = OPEN_STRUCTURE.test(text);
    return { lists, structure: STRUCTURE.test(text), effects: false };
  }

  private action({ pipeline }: Action): Traits {
    let traits = NO_TRAITS;
    for (const operand of operandsIn(pipeline)) {
      const word = wordOf(operand);
      // Libraries pass the names of defines around, so any string may be one.
      const define = operand.kind === "literal" ? this.findDefine(word) : undefined;
      const isMerge = /^(must)?merge/i.test(word) && pipeline.variables[0] === "$_";
      const effects = operand.kind === "function" && (word === "set" || word === "unset" || isMerge);
      const lists = operand.kind !== "function" && this.mentionsList(word);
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
}

interface Place {
  /** The column of the list's key, while inside one. */
  listIndent: number | undefined;
  /** The line so far starts with `kind:` or `apiVersion:`. */
  isOpenStructure: boolean;
}

function wordOf(operand: Operand): string {
  if (operand.kind === "literal") return typeof operand.value === "string" ? operand.value : "";
  return operand.kind === "pipeline" ? "" : operand.name;
}

function union(a: Traits, b: Traits): Traits {
  return { lists: a.lists || b.lists, structure: a.structure || b.structure, effects: a.effects || b.effects };
}
