// Which values a chart's templates can read, under any values at all. Nothing is computed: every branch is taken, and
// each expression stands for all that it might be. So the answer errs, and only ever towards "it may be read".
import { withoutMust } from "../evaluate/functions/signatures";
import { BITNAMI_RENDER } from "../evaluate/job";
import {
  functionOf,
  isAction,
  isControl,
  operandsIn,
  type Command,
  type Operand,
  type Pipeline,
  type TemplateNode,
} from "../syntax/ast";
import { ANY_ITEM, keyOf, type InputPath } from "../values/input-path";

/** A part of the root object, a map or list that a template has built, or a string that it spells out. */
type Thing = { readonly path: InputPath } | { readonly members: Map<string, Things> } | { readonly text: string };
type Things = readonly Thing[];
type Variables = Map<string, { things: Things }>;

export interface Library {
  readonly findDefine: (name: string) => readonly TemplateNode[] | undefined;
  /** The templates that `tpl` might be given: strings among the values, and the chart's files. */
  readonly looseTemplates: () => readonly (readonly TemplateNode[])[];
}

/** They look at a value, and at nothing inside it. */
const TESTS = new Set([
  "not",
  "empty",
  "eq",
  "ne",
  "len",
  "keys",
  "kindIs",
  "kindOf",
  "typeIs",
  "typeOf",
  "typeIsLike",
]);
/** They give one of their arguments, or a mixture of them. */
const CHOICES = new Set([
  ...["default", "coalesce", "or", "and", "ternary", "required", "deepCopy", "pick", "omit", "unset"],
  ...["concat", "compact", "uniq", "rest", "initial", "reverse", "without", "values"],
]);
const VALUES_METHODS = new Set(["Table", "PathValue", "YAML"]);
const DEEPEST = 12;
const MOST_THINGS = 64;
const MOST_CALLS = 20_000;

export class ReadableValues {
  private readonly read = new Map<string, InputPath>();
  /** Given to something that may read all of it. */
  private readonly opened = new Map<string, InputPath>();
  private readonly called = new Map<readonly TemplateNode[], Set<string>>();
  private calls = 0;
  private depth = 0;
  private loops = 0;

  constructor(private readonly library: Library) {}

  /** Notes what a template that is given the root object can read. */
  add(body: readonly TemplateNode[]): void {
    this.call(body, [{ path: [] }]);
  }

  /** `path` starts at the root object. */
  mayRead(path: InputPath): boolean {
    const leadsTo = (way: InputPath): boolean => way.every((name, index) => name === ANY_ITEM || name === path[index]);
    return (
      [...this.opened.values()].some(leadsTo) ||
      [...this.read.values()].some((way) => way.length === path.length && leadsTo(way))
    );
  }

  private call(body: readonly TemplateNode[], dot: Things): void {
    const [seen, signature] = [this.called.get(body) ?? new Set<string>(), signatureOf(dot)];
    if (seen.has(signature)) return;
    this.called.set(body, seen.add(signature));
    if (this.depth > 2 * DEEPEST || this.calls++ > MOST_CALLS) {
      this.open(dot);
      return;
    }
    this.depth++;
    this.run(body, new Map([".", "$"].map((name) => [name, { things: dot }])));
    this.depth--;
  }

  private run(nodes: readonly TemplateNode[], outer: Variables): void {
    const variables = new Map(outer);
    for (const node of nodes) {
      if (!isAction(node)) continue;
      const own = isControl(node) ? new Map(variables) : variables;
      const things = this.pipeline(node.code, own);
      if (!isControl(node)) {
        if (node.code.variables.length === 0) this.open(things);
        continue;
      }
      this.run(node.otherwise, own);
      const isLoop = node.kind === "range";
      const dot = isLoop ? this.member(things, ANY_ITEM) : things;
      if (node.kind !== "if") own.set(".", { things: dot });
      if (isLoop)
        for (const [index, name] of node.code.variables.toReversed().entries())
          own.set(name, { things: index === 0 ? dot : [{ text: ANY_ITEM }] });
      this.loops += Number(isLoop);
      this.run(node.body, own);
      this.loops -= Number(isLoop);
    }
  }

  private pipeline({ commands, variables: names, declares }: Pipeline, variables: Variables): Things {
    let things: Things | undefined;
    for (const command of commands) things = this.limited(this.command(command, things, variables));
    things ??= [];
    for (const name of names) {
      const variable = declares ? undefined : variables.get(name);
      if (variable) variable.things = this.limited([...variable.things, ...things]);
      else variables.set(name, { things });
      // The actions above it, which are done with, read it in the loop's next round.
      if (variable && this.loops > 0) this.open(things);
    }
    return things;
  }

  private command(command: Command, piped: Things | undefined, variables: Variables): Things {
    const [head, ...operands] = command.operands;
    const args = [...operands.map((operand) => this.operand(operand, variables)), ...(piped ? [piped] : [])];
    const name = functionOf(command);
    if (name !== undefined) return this.apply(withoutMust(name), args, operands[0]);
    const things = head ? this.operand(head, variables) : [];
    return args.length === 0 ? things : this.computed(args.flat());
  }

  private operand(operand: Operand, variables: Variables): Things {
    switch (operand.kind) {
      case "literal":
        return [{ text: typeof operand.value === "string" ? operand.value : ANY_ITEM }];
      case "pipeline":
        return this.pipeline(operand, variables);
      case "function":
        return this.apply(operand.name, [], undefined);
      case "variable":
        return variables.get(operand.name)?.things ?? [];
      case "field":
        return this.member(this.operand(operand.of, variables), operand.name);
    }
  }

  private apply(name: string, args: readonly Things[], firstOperand: Operand | undefined): Things {
    const [first = [], second = [], third = []] = args;
    if (TESTS.has(name)) return this.computed([]);
    if (CHOICES.has(name)) return args.flat();
    switch (name) {
      case "dict":
        return [
          {
            members: args.reduce(
              (map, key, at) => put(map, at % 2 ? [] : key, args[at + 1]),
              new Map<string, Things>(),
            ),
          },
        ];
      case "list":
      case "tuple":
        return [listOf(args.flat())];
      case "append":
      case "prepend":
        return [...first, listOf(second)];
      case "first":
      case "last":
        return this.member(first, ANY_ITEM);
      case "index":
      case "get":
      case "hasKey":
        return this.lookUp(first, args.slice(1));
      case "dig":
        return [...this.lookUp(args.at(-1) ?? [], args.slice(0, -2)), ...(args.at(-2) ?? [])];
      case "pluck":
        return [listOf(this.lookUp(args.slice(1).flat(), [first]))];
      case "set":
        for (const target of first) if ("members" in target) put(target.members, second, third);
        if (first.some((target) => !("members" in target))) this.open(third);
        return first;
      case "merge":
      case "mergeOverwrite":
        // Unless it is made on the spot, the first map has other names, under which it now holds all of the rest.
        if (!isFresh(firstOperand)) this.open(args.slice(1).flat());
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

  private include(name: string, dot: Things, named: Operand | undefined): void {
    const body = this.library.findDefine(name);
    // A file of the chart, which is added with the root object anyway.
    const isFile = named && operandsIn(named).some((each) => each.kind === "field" && each.name === "BasePath");
    if (body) this.call(body, dot);
    else if (name === BITNAMI_RENDER) this.tpl(this.member(dot, "value"), this.member(dot, "context"));
    else if (!isFile || signatureOf(dot) !== signatureOf([{ path: [] }])) this.open(dot);
  }

  private tpl(template: Things, dot: Things): Things {
    if (template.some((thing) => "text" in thing && thing.text.includes("{{"))) this.open(dot);
    for (const body of this.library.looseTemplates()) this.call(body, dot);
    return this.computed(template);
  }

  private lookUp(of: Things, keys: readonly Things[]): Things {
    return keys.reduce((parent, key) => this.limited(namesIn(key).flatMap((name) => this.member(parent, name))), of);
  }

  private member(of: Things, name: string): Things {
    return of.flatMap((thing): Things => {
      if ("text" in thing) return [{ text: ANY_ITEM }];
      if ("members" in thing)
        return [...thing.members].flatMap(([key, things]) =>
          key === name || [key, name].includes(ANY_ITEM) ? things : [],
        );
      if (name === "AsMap") return [thing];
      if (thing.path.length >= DEEPEST || VALUES_METHODS.has(name)) return this.computed([thing]);
      const path = [...thing.path, name];
      this.read.set(keyOf(path), path);
      return [{ path }];
    });
  }

  /** The result of something that may read all of these. */
  private computed(things: Things): Things {
    this.open(things);
    return [{ text: ANY_ITEM }];
  }

  private open(things: Things, seen = new Set<Thing>()): void {
    for (const thing of things) {
      if ("path" in thing) this.opened.set(keyOf(thing.path), thing.path);
      if ("members" in thing && seen.size < seen.add(thing).size) this.open([...thing.members.values()].flat(), seen);
    }
  }

  private limited(things: Things): Things {
    return things.length > MOST_THINGS ? this.computed(things) : things;
  }
}

/** The keys that these may be. One that is computed may be any. */
function namesIn(things: Things): string[] {
  return [...new Set(things.map((thing) => ("text" in thing ? thing.text : ANY_ITEM)))];
}

function put(members: Map<string, Things>, key: Things, value: Things = []): Map<string, Things> {
  for (const name of namesIn(key)) members.set(name, [...new Set([...(members.get(name) ?? []), ...value])]);
  return members;
}

function listOf(items: Things): Thing {
  return { members: new Map([[ANY_ITEM, items]]) };
}

function isFresh(operand: Operand | undefined): boolean {
  const last = operand?.kind === "pipeline" ? functionOf(operand.commands.at(-1)) : undefined;
  return /^(dict|(mustD|d)eepCopy)$/.test(operand?.kind === "function" ? operand.name : (last ?? ""));
}

/** A map may hold itself, so one that has been met is only counted. */
function signatureOf(things: Things, seen: Thing[] = []): string {
  const parts = things.map((thing) => {
    if (!("members" in thing)) return JSON.stringify(thing);
    if (seen.includes(thing)) return String(seen.indexOf(thing));
    seen.push(thing);
    return `{${[...thing.members].map(([name, each]) => `${name}:${signatureOf(each, seen)}`).join()}}`;
  });
  return `[${parts.join()}]`;
}
