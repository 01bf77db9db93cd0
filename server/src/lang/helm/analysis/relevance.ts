// A static pass that finds the parts of a chart's templates that can bear on a list. In this folder, a "list" is one
// that the caller is after, which `mentionsList` tells by its name.
import { stringOf } from "../../../base/pieces";
import { functionOf, isAction, isControl, type Action, type Code, type Nodes, type TemplateNode } from "../syntax/ast";
import { Marks, prune, Traits, type PrunedTemplate } from "./pruning";
import { sectionsOf } from "./sections";

/** Lines that decide what kind of object a list is in, and at which level. */
const STRUCTURE = /^---|^[ -]*(kind|apiVersion|spec|template|jobTemplate):/m;
/** The keys in a line. A flag with a value, as in `--name=`, counts as one too. */
const KEYS = /\b\w+\+?["']?\s*:|--[\w-]+=/g;
const OPEN_STRUCTURE = /(^|\n)[ -]*(kind|apiVersion):[^\n]*$/;
const VALUE_BEGUN = /\n[ -]*[\w./-]+: [^\n]*$/;
const GLUED_KEY = /^[^\r\n]*:(\s|$)/;
/** With more relevant nodes than this, a template is worth cutting into sections. One list has two or three. */
const MOST_IN_ONE = 24;

/** It only saves work and steers the search for branches: every verdict comes from evaluation. */
export class Relevance {
  private readonly marks = new WeakMap<Nodes, Marks>();
  /** The bodies that are being scanned, the outermost first. */
  private readonly open: Nodes[] = [];
  /** Set once defines have been found to include each other. What is known of them depends on which was met first. */
  hasMetCycle = false;

  constructor(
    private readonly mentionsList: (text: string) => boolean,
    private readonly findDefine: (name: string) => Nodes | undefined,
  ) {}

  /** Whether a template or define may print a list. */
  hasLists(body: Nodes): boolean {
    return this.marksOf(body).traits.lists;
  }

  prunedBody(body: Nodes): PrunedTemplate {
    const marks = this.marksOf(body);
    return (marks.pruned ??= prune(body, marks));
  }

  /** Whether an action is in a template or define that deals with a list, and not in a helper for any value. */
  isListSpecific({ enclosingBody }: Action): boolean {
    return this.hasLists(enclosingBody);
  }

  /** The parts of a template that can be rendered one by one. */
  sectionsIn(body: Nodes): readonly Nodes[] {
    return (this.marksOf(body).sections ??= sectionsOf(body, (section) => this.changesMaps(section)) ?? [body]);
  }

  /** Whether a template has so many lists that it is worth cutting. */
  isLong(body: Nodes): boolean {
    return this.marksOf(body).relevant.size > MOST_IN_ONE;
  }

  marksOf(body: Nodes): Marks {
    const known = this.marks.get(body);
    this.hasMetCycle ||= this.open.includes(body) && this.open.at(-1) !== body;
    if (known) return known;
    const marks = new Marks();
    // A define may include itself.
    this.marks.set(body, marks);
    const traits = new Traits();
    this.open.push(body);
    this.scan(body, new ScanState(marks), false, traits);
    this.open.pop();
    marks.traits = traits;
    if (traits.lists) followVariables(body, marks.relevant, new Set());
    return marks;
  }

  /** Whether it may change a map that others read. */
  private changesMaps(body: Nodes): boolean {
    const hasMerge = (node: TemplateNode): boolean =>
      isAction(node) && (node.code.merges || node.body.some(hasMerge) || node.otherwise.some(hasMerge));
    return this.marksOf(body).traits.effects || body.some(hasMerge);
  }

  /** Adds the traits of the nodes to `all`. `isListDot` says that the dot may be a list, or an entry of one. */
  private scan(nodes: Nodes, state: ScanState, isListDot: boolean, all: Traits): void {
    const { marks } = state;
    nodes.forEach((node, index) => {
      if (node.kind === "text") this.text(node, state, all);
      if (!isAction(node)) return;
      const { variables } = node.code;
      const traits = this.action(node.code, state.listVariables);
      if (traits.lists) for (const name of variables) state.listVariables.add(name);
      if (node.kind === "print") {
        if (variables.length === 0 && traits.lists && state.listIndent === undefined) marks.deepest = Infinity;
        const isInList = isListDot || state.listIndent !== undefined;
        const define = traits.lists && !isInList && this.findDefine(inlinedBy(node.code) ?? "");
        // A define that writes no list key of its own may print anything as a list.
        if (define && this.hasLists(define) && this.marksOf(define).deepest < Infinity) marks.inlined.set(node, define);
        traits.lists ||= isInList;
      }
      const next = nodes[index + 1];
      // Unless a line break follows, it decides where the next text begins.
      const after = next?.kind === "text" ? stringOf(next.text) : "";
      const isGlued = GLUED_KEY.test(after) && !(after === ":" && state.isInValue);
      if (traits.structure || state.isOpenStructure || isGlued) marks.needed.add(node);
      if (node.kind !== "print") {
        this.scan(node.body, state, isListDot || (node.kind !== "if" && traits.lists), traits);
        this.scan(node.otherwise, state, isListDot, traits);
      }
      if (traits.lists || traits.effects || (traits.structure && node.kind !== "print")) marks.relevant.add(node);
      all.lists ||= traits.lists;
      all.structure ||= traits.structure;
      all.effects ||= traits.effects;
    });
  }

  /** Follows the indentation, to know what is written inside a list. */
  private text(node: Extract<TemplateNode, { kind: "text" }>, state: ScanState, traits: Traits): void {
    const text = stringOf(node.text);
    const mentions = this.mentionsList(text);
    if (mentions || state.listIndent !== undefined) {
      state.marks.needed.add(node);
      text.split("\n").forEach((line, index) => {
        const indent = line.search(/\S/);
        if (indent < 0 || line[indent] === "#") return;
        const isOutdented = index > 0 && indent < (state.listIndent ?? 0) + (line[indent] === "-" ? 0 : 1);
        if (isOutdented) state.listIndent = undefined;
        // The name may be in a comment or a query too, but only a key opens a list.
        if (mentions && state.listIndent === undefined && line.match(KEYS)?.some(this.mentionsList)) {
          state.listIndent = indent;
          // Its indentation depends on what was printed before it.
          if (index === 0) state.marks.deepest = Infinity;
        }
        traits.lists ||= state.listIndent !== undefined;
        state.marks.deepest = Math.max(state.marks.deepest, state.listIndent ?? 0);
      });
    }
    state.isInValue = VALUE_BEGUN.test(text) || (state.isInValue && !text.includes("\n"));
    if (!state.isOpenStructure || text.includes("\n")) state.isOpenStructure = OPEN_STRUCTURE.test(text);
    if (!STRUCTURE.test(text)) return;
    traits.structure = true;
    for (const [, margin = ""] of text.matchAll(/\n( *)spec:/g))
      state.marks.deepestSpec = Math.max(state.marks.deepestSpec, margin.length);
  }

  private action(code: Code, listVariables: ReadonlySet<string>): Traits {
    const { strings, fields, reads, sets, merges } = code;
    const { mentionsList } = this;
    const isList = (variable: string): boolean => listVariables.has(variable) || mentionsList(variable);
    const traits = new Traits();
    traits.lists = fields.some(mentionsList) || strings.some(mentionsList) || reads.some(isList);
    traits.effects = sets || (merges && code.variables[0] === "$_");
    // Libraries pass the names of defines around, so any string may be one.
    for (const word of strings) {
      const define = this.findDefine(word);
      if (!define) continue;
      const { lists, structure, effects } = this.marksOf(define).traits;
      traits.lists ||= lists;
      traits.structure ||= structure;
      traits.effects ||= effects && code.commands.length === 1;
    }
    return traits;
  }
}

class ScanState {
  /** The column of the list's key, while inside one. */
  listIndent: number | undefined;
  /** The line so far starts with `kind:` or `apiVersion:`. */
  isOpenStructure = false;
  /** The line so far has a key, so a bare colon is no more than that of `image: name:tag`. */
  isInValue = false;
  /** The variables that were assigned something with a list. */
  readonly listVariables = new Set<string>();

  constructor(readonly marks: Marks) {}
}

/** An assignment is relevant if a relevant action reads its variable, and so is each control around it. */
function followVariables(nodes: Nodes, relevant: Set<TemplateNode>, wanted: Set<string>): boolean {
  let isAny = false;
  for (const node of nodes.toReversed()) {
    if (!isAction(node)) continue;
    const inOtherwise = isControl(node) && followVariables(node.otherwise, relevant, wanted);
    const inBody = isControl(node) && followVariables(node.body, relevant, wanted);
    if (inOtherwise || inBody || node.code.variables.some((name) => name !== "$_" && wanted.has(name)))
      relevant.add(node);
    if (!relevant.has(node)) continue;
    for (const name of node.code.reads) wanted.add(name);
    isAny = true;
  }
  return isAny;
}

/** The name of the define, if the pipeline is only `include` and then `indent`, `nindent` or `trim`. */
function inlinedBy({ variables, commands: [first, ...rest] }: Code): string | undefined {
  const name = first?.operands[1];
  const isPlain =
    variables.length === 0 && rest.every((command) => /^(n?indent|trim)$/.test(functionOf(command) ?? ""));
  return isPlain && functionOf(first) === "include" && name?.kind === "literal" ? String(name.value) : undefined;
}
