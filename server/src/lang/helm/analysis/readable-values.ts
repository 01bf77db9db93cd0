// Finds which values a chart's templates can read, under any values at all. Nothing is computed: every branch is taken,
// and each expression stands for all that it might be. So the answer errs only towards "it may be read".
import { withoutMust } from "../evaluate/functions/arguments";
import { BITNAMI_RENDER } from "../evaluate/job";
import { functionOf, isAction, operandsIn, type Command, type Nodes, type Operand, type Pipeline } from "../syntax/ast";
import { ANY_ITEM, keyOf, type InputPath } from "../values/input-path";

/** A part of the root object, a map or list that a template has built, or a string that it spells out. */
type AbstractValue =
  { readonly path: InputPath } | { readonly entries: Map<string, Candidates> } | { readonly text: string };
type Candidates = readonly AbstractValue[];
type Variables = Map<string, { candidates: Candidates }>;

interface TemplateLookup {
  readonly findDefine: (name: string) => Nodes | undefined;
  /** The templates that `tpl` might be given: strings among the values, and the chart's files. */
  readonly looseTemplates: () => readonly Nodes[];
}

/** Functions that look at a value, but at nothing inside it. */
const TESTS = /^(not|empty|eq|ne|len|keys|kindIs|kindOf|typeIs|typeOf|typeIsLike)$/;
/** Functions that return one of their arguments, or a mixture of them. */
const CHOICES = new Set([
  ...["default", "coalesce", "or", "and", "ternary", "required", "deepCopy", "pick", "omit", "unset"],
  ...["concat", "compact", "uniq", "rest", "initial", "reverse", "without", "values"],
]);
const VALUES_METHODS = new Set(["Table", "PathValue", "YAML"]);
const DEEPEST = 12;
const MOST_CANDIDATES = 64;
const MOST_CALLS = 20_000;

export class ReadableValues {
  private readonly read = new Map<string, InputPath>();
  /** The paths that were given to something that may read all below them, such as `toYaml`. */
  private readonly wholeReads = new Map<string, InputPath>();
  private readonly called = new Map<Nodes, Set<string>>();
  private done = 0;
  private calls = 0;
  private depth = 0;
  private loops = 0;

  /** `bodies` are the templates that are given the root object. */
  constructor(
    private readonly bodies: readonly Nodes[],
    private readonly templates: TemplateLookup,
  ) {}

  /** `path` starts at the root object. Templates are read only until one may read it. */
  mayRead(path: InputPath): boolean {
    while (!this.isSeenRead(path)) {
      const body = this.bodies[this.done++];
      if (!body) return false;
      this.call(body, [{ path: [] }]);
    }
    return true;
  }

  private isSeenRead(path: InputPath): boolean {
    const leadsTo = (way: InputPath): boolean => way.every((name, index) => name === ANY_ITEM || name === path[index]);
    if ([...this.wholeReads.values()].some(leadsTo)) return true;
    return [...this.read.values()].some((way) => way.length === path.length && leadsTo(way));
  }

  private call(body: Nodes, dot: Candidates): void {
    const [seen, signature] = [this.called.get(body) ?? new Set<string>(), signatureOf(dot)];
    if (seen.has(signature)) return;
    this.called.set(body, seen.add(signature));
    if (this.depth > 2 * DEEPEST || this.calls++ > MOST_CALLS) {
      this.readWhole(dot);
      return;
    }
    this.depth++;
    this.run(body, new Map([".", "$"].map((name) => [name, { candidates: dot }])));
    this.depth--;
  }

  private run(nodes: Nodes, outer: Variables): void {
    const variables = new Map(outer);
    for (const node of nodes) {
      if (!isAction(node)) continue;
      const own = node.kind === "print" ? variables : new Map(variables);
      const candidates = this.pipeline(node.code, own);
      if (node.kind === "print") {
        if (node.code.variables.length === 0) this.readWhole(candidates);
        continue;
      }
      this.run(node.otherwise, own);
      const isLoop = node.kind === "range";
      const dot = isLoop ? this.child(candidates, ANY_ITEM) : candidates;
      if (node.kind !== "if") own.set(".", { candidates: dot });
      if (isLoop)
        for (const [index, name] of node.code.variables.toReversed().entries())
          own.set(name, { candidates: index === 0 ? dot : [{ text: ANY_ITEM }] });
      this.loops += Number(isLoop);
      this.run(node.body, own);
      this.loops -= Number(isLoop);
    }
  }

  private pipeline({ commands, variables: names, declares }: Pipeline, variables: Variables): Candidates {
    let candidates: Candidates | undefined;
    for (const command of commands) candidates = this.limited(this.command(command, candidates, variables));
    candidates ??= [];
    for (const name of names) {
      const variable = declares ? undefined : variables.get(name);
      if (variable) variable.candidates = this.limited([...variable.candidates, ...candidates]);
      else variables.set(name, { candidates });
      // The actions above it have been visited already, and may read it in the loop's next iteration.
      if (variable && this.loops > 0) this.readWhole(candidates);
    }
    return candidates;
  }

  private command(command: Command, piped: Candidates | undefined, variables: Variables): Candidates {
    const [head, ...operands] = command.operands;
    const args = [...operands.map((operand) => this.operand(operand, variables)), ...(piped ? [piped] : [])];
    const name = functionOf(command);
    if (name !== undefined) return this.apply(withoutMust(name), args, operands[0]);
    const candidates = head ? this.operand(head, variables) : [];
    return args.length === 0 ? candidates : this.computed(args.flat());
  }

  private operand(operand: Operand, variables: Variables): Candidates {
    switch (operand.kind) {
      case "literal":
        return [{ text: typeof operand.value === "string" ? operand.value : ANY_ITEM }];
      case "pipeline":
        return this.pipeline(operand, variables);
      case "function":
        return this.apply(operand.name, [], undefined);
      case "variable":
        return variables.get(operand.name)?.candidates ?? [];
      case "field":
        return this.child(this.operand(operand.of, variables), operand.name);
    }
  }

  private apply(name: string, args: readonly Candidates[], firstOperand: Operand | undefined): Candidates {
    const [first = [], second = [], third = []] = args;
    if (TESTS.test(name)) return this.computed([]);
    if (CHOICES.has(name)) return args.flat();
    switch (name) {
      case "dict": {
        const entries = new Map<string, Candidates>();
        for (let at = 0; at < args.length; at += 2) put(entries, args[at] ?? [], args[at + 1]);
        return [{ entries }];
      }
      case "list":
      case "tuple":
        return [listOf(args.flat())];
      case "append":
      case "prepend":
        return [...first, listOf(second)];
      case "first":
      case "last":
        return this.child(first, ANY_ITEM);
      case "index":
      case "get":
      case "hasKey":
        return this.lookUp(first, args.slice(1));
      case "dig":
        return [...this.lookUp(args.at(-1) ?? [], args.slice(0, -2)), ...(args.at(-2) ?? [])];
      case "pluck":
        return [listOf(this.lookUp(args.slice(1).flat(), [first]))];
      case "set":
        for (const target of first) if ("entries" in target) put(target.entries, second, third);
        if (first.some((target) => !("entries" in target))) this.readWhole(third);
        return first;
      case "merge":
      case "mergeOverwrite":
        // `merge` changes its first map. Unless that is new, the rest can be read through its other names.
        if (!isFresh(firstOperand)) this.readWhole(args.slice(1).flat());
        return args.flat();
      case "include":
        for (const each of namesIn(first)) this.include(each, second, firstOperand);
        return this.computed([]);
      case "tpl":
        return this.tpl(first, second);
      default:
        return this.computed(args.flat());
    }
  }

  private include(name: string, dot: Candidates, named: Operand | undefined): void {
    const body = this.templates.findDefine(name);
    // A file of the chart, which is added with the root object anyway.
    const isFile = named && operandsIn(named).some((each) => each.kind === "field" && each.name === "BasePath");
    if (body) this.call(body, dot);
    else if (name === BITNAMI_RENDER) this.tpl(this.child(dot, "value"), this.child(dot, "context"));
    else if (!isFile || signatureOf(dot) !== signatureOf([{ path: [] }])) this.readWhole(dot);
  }

  private tpl(template: Candidates, dot: Candidates): Candidates {
    if (template.some((candidate) => "text" in candidate && candidate.text.includes("{{"))) this.readWhole(dot);
    for (const body of this.templates.looseTemplates()) this.call(body, dot);
    return this.computed(template);
  }

  private lookUp(of: Candidates, keys: readonly Candidates[]): Candidates {
    return keys.reduce((parent, key) => this.limited(namesIn(key).flatMap((name) => this.child(parent, name))), of);
  }

  private child(of: Candidates, name: string): Candidates {
    return of.flatMap((candidate): Candidates => {
      if ("text" in candidate) return [{ text: ANY_ITEM }];
      if ("entries" in candidate)
        return [...candidate.entries].flatMap(([key, candidates]) =>
          key === name || [key, name].includes(ANY_ITEM) ? candidates : [],
        );
      if (name === "AsMap") return [candidate];
      if (candidate.path.length >= DEEPEST || VALUES_METHODS.has(name)) return this.computed([candidate]);
      const path = [...candidate.path, name];
      this.read.set(keyOf(path), path);
      return [{ path }];
    });
  }

  /** The result of something that may read all of these. */
  private computed(candidates: Candidates): Candidates {
    this.readWhole(candidates);
    return [{ text: ANY_ITEM }];
  }

  private readWhole(candidates: Candidates, seen = new Set<AbstractValue>()): void {
    for (const candidate of candidates) {
      if ("path" in candidate) this.wholeReads.set(keyOf(candidate.path), candidate.path);
      if ("entries" in candidate && seen.size < seen.add(candidate).size)
        this.readWhole([...candidate.entries.values()].flat(), seen);
    }
  }

  private limited(candidates: Candidates): Candidates {
    return candidates.length > MOST_CANDIDATES ? this.computed(candidates) : candidates;
  }
}

/** The keys that these may be. One that is computed may be any. */
function namesIn(candidates: Candidates): string[] {
  return [...new Set(candidates.map((candidate) => ("text" in candidate ? candidate.text : ANY_ITEM)))];
}

function put(entries: Map<string, Candidates>, key: Candidates, value: Candidates = []): void {
  for (const name of namesIn(key)) entries.set(name, [...new Set([...(entries.get(name) ?? []), ...value])]);
}

function listOf(items: Candidates): AbstractValue {
  return { entries: new Map([[ANY_ITEM, items]]) };
}

function isFresh(operand: Operand | undefined): boolean {
  const last = operand?.kind === "pipeline" ? functionOf(operand.commands.at(-1)) : undefined;
  return /^(dict|(mustD|d)eepCopy)$/.test(operand?.kind === "function" ? operand.name : (last ?? ""));
}

/** A cache key for a define's argument. A map may hold itself, so one that was met before is given by its number. */
function signatureOf(candidates: Candidates, seen: AbstractValue[] = []): string {
  const parts = candidates.map((candidate) => {
    if (!("entries" in candidate)) return JSON.stringify(candidate);
    if (seen.includes(candidate)) return String(seen.indexOf(candidate));
    seen.push(candidate);
    return `{${[...candidate.entries].map(([name, each]) => `${name}:${signatureOf(each, seen)}`).join()}}`;
  });
  return `[${parts.join()}]`;
}
