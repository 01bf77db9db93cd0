// A static pass that finds the parts of a chart's templates that can bear on a list. In this folder, a "list" is one
// that the caller is after, which `mentionsList` tells by its name.
import { stringOf } from "../../../base/pieces";
import { actionsIn, functionOf, isAction, type Action, type Code, type Nodes, type TemplateNode } from "../syntax/ast";
import { Marks, prune, Traits, type PrunedTemplate } from "./pruning";
import { sectionsOf } from "./sections";
import { extendSlice } from "./slice";
import { writesIn, type Names } from "./writes";

/** Lines that decide what kind of object a list is in, and at which level. */
const STRUCTURE = /^---|^([ -]*)(kind|apiVersion|spec|template|jobTemplate):/gm;
const STRUCTURAL_PARENT = /^[ -]*(spec|template|jobTemplate|items|metadata):/;
/** How many characters above a line its parent is looked for. */
const PARENT_REACH = 300;
const MARKER = /^\s*\n---(\s|$)/;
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
    const state = new ScanState(marks);
    this.scan(body, state, false, traits);
    this.open.pop();
    marks.openList = state.listIndent;
    if (traits.writes) marks.writes = writesIn(body, (name, isForEffect) => this.writesOfDefine(name, isForEffect));
    const hasWrites = marks.writes !== undefined && marks.writes.byAction.size > 0;
    if (!hasWrites) marks.writes = undefined;
    marks.traits = traits;
    if (traits.lists || hasWrites) extendSlice(body, marks, (action) => this.namesReadBy(action));
    traits.writes = hasWrites && !!marks.writes?.outside.size;
    return marks;
  }

  /** The fields and keys that a template or define reads: near its lists if it has any, else anywhere. */
  private namesReadIn(body: Nodes): Names {
    const marks = this.marksOf(body);
    if (marks.names) return marks.names;
    const names = (marks.names = new Set());
    for (const action of actionsIn(body))
      if (!marks.traits.lists || marks.relevant.has(action))
        for (const name of this.namesReadBy(action)) names.add(name);
    return names;
  }

  private namesReadBy({ code: { fields, strings } }: Action): string[] {
    const defines = strings.flatMap((word) => [this.findDefine(word)].filter((body) => body !== undefined));
    return [...fields, ...strings, ...defines.flatMap((body) => [...this.namesReadIn(body)])];
  }

  /**
   * A define that is included for what it prints is taken to change only what it prints. Otherwise nearly every helper
   * would count, since that is how they build their text. A list that gets lost so is found by a thorough rendering.
   */
  private writesOfDefine(name: string, isForEffect: boolean): Names | undefined {
    const marks = this.marksOfDefine(name);
    return marks && (isForEffect || !marks.traits.prints) ? marks.writes?.outside : undefined;
  }

  private marksOfDefine(name: string): Marks | undefined {
    const define = this.findDefine(name);
    return define && this.marksOf(define);
  }

  /** Whether it may change a map that others read. */
  private changesMaps(body: Nodes): boolean {
    return this.marksOf(body).writes !== undefined;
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
        const isInList = isListDot || state.listIndent !== undefined;
        const isInlined = traits.lists && !isInList && this.inline(node, state);
        if (variables.length === 0 && traits.lists && !isInlined && state.listIndent === undefined)
          marks.deepest = Infinity;
        traits.lists ||= isInList;
        traits.prints = variables.length === 0 && !this.isSilent(node.code);
      }
      const next = nodes[index + 1];
      // Unless a line break follows, it decides where the next text begins.
      const after = next?.kind === "text" ? stringOf(next.text) : "";
      const isGlued = GLUED_KEY.test(after) && !(after === ":" && state.isInValue);
      // Whatever it prints, the next list is in another document.
      if (node.kind === "print" && traits.structure && !traits.pods && MARKER.test(after)) traits.structure = false;
      if (traits.structure || state.isOpenStructure || isGlued) marks.needed.add(node);
      if (node.kind !== "print") {
        traits.prints = false;
        this.scan(node.body, state, isListDot || (node.kind !== "if" && traits.lists), traits);
        this.scan(node.otherwise, state, isListDot, traits);
      }
      if (traits.lists || (traits.structure && node.kind !== "print")) {
        marks.direct.add(node);
        marks.relevant.add(node);
      }
      all.add(traits);
    });
  }

  /** Takes a define that an action only includes and indents as a part of the template's text, if its columns are known. */
  private inline(action: Action, state: ScanState): boolean {
    const included = includedBy(action.code);
    const define = included && this.findDefine(included.name);
    if (!define) return false;
    const { traits, deepest, deepestSpec, openList } = this.marksOf(define);
    // A define that writes no list key of its own may print anything as a list.
    if (!traits.lists || deepest === Infinity) return false;
    const { marks } = state;
    marks.inlined.set(action, define);
    marks.deepest = Math.max(marks.deepest, included.indent + deepest);
    marks.deepestSpec = Math.max(marks.deepestSpec, deepestSpec && included.indent + deepestSpec);
    if (openList !== undefined) state.listIndent = included.indent + openList;
    return true;
  }

  /** Whether it calls `fail`, or includes a define that prints nothing. */
  private isSilent(code: Code): boolean {
    const included = includedBy(code);
    return included
      ? this.marksOfDefine(included.name)?.traits.prints === false
      : functionOf(code.commands[0]) === "fail";
  }

  /** Follows the indentation, to know what is written inside a list. */
  private text(node: Extract<TemplateNode, { kind: "text" }>, state: ScanState, traits: Traits): void {
    const text = stringOf(node.text);
    const mentions = this.mentionsList(text);
    traits.prints ||= /^\s*[^\s#]/m.test(text);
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
    for (const { 1: margin = "", 2: key, index } of text.matchAll(STRUCTURE)) {
      if (isInsideField(text, index, margin.length)) continue;
      traits.structure = true;
      traits.pods ||= key !== undefined && key !== "kind" && key !== "apiVersion";
      if (key === "spec" && index > 0) state.marks.deepestSpec = Math.max(state.marks.deepestSpec, margin.length);
    }
  }

  private action(code: Code, listVariables: ReadonlySet<string>): Traits {
    const { strings, fields, reads, writes } = code;
    const { mentionsList } = this;
    const isList = (variable: string): boolean => listVariables.has(variable) || mentionsList(variable);
    const traits = new Traits();
    traits.lists = fields.some(mentionsList) || strings.some(mentionsList) || reads.some(isList);
    traits.writes = writes;
    // Libraries pass the names of defines around, so any string may be one.
    for (const word of strings) {
      const called = this.marksOfDefine(word)?.traits;
      if (!called) continue;
      const { writes } = traits;
      traits.add(called);
      if (called.prints && code.variables[0] !== "$_") traits.writes = writes;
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

/** Whether the line at `start` is nested in another field than those that frame a pod, as `apiVersion` is in a `fieldRef`. */
function isInsideField(text: string, start: number, column: number): boolean {
  // The first of these lines may have begun further up.
  const above = text
    .slice(Math.max(0, start - PARENT_REACH), start)
    .split("\n")
    .slice(1);
  const parent = above.findLast((line) => /^[ -]*[^\s#-]/.test(line) && line.search(/[^ -]/) < column);
  return parent !== undefined && !STRUCTURAL_PARENT.test(parent);
}

/** The define and the width, if a pipeline ends in `include` and then only `indent`, `nindent` or `trim`. */
function includedBy({ variables, commands }: Code): { name: string; indent: number } | undefined {
  const at = commands.findLastIndex((command) => functionOf(command) === "include");
  const name = commands[at]?.operands[1];
  if (variables.length > 0 || name?.kind !== "literal") return undefined;
  let indent = 0;
  for (const command of commands.slice(at + 1)) {
    const [called = "", width] = [functionOf(command), command.operands[1]];
    if (!/^(n?indent|trim)$/.test(called)) return undefined;
    if (width) indent += width.kind === "literal" ? Number(width.value) : Infinity;
  }
  return { name: String(name.value), indent };
}
