// Finds which maps an action may change, by `set`, `unset` and `merge` or through a define. Maps are told apart only by
// name: `set .Values.db.auth "user" x` can matter only to code that says `auth`, or both `db` and `user`.
import { uniqueBy } from "../../../base/collections";
import { withoutMust } from "../evaluate/functions/arguments";
import {
  Action,
  actionsIn,
  functionOf,
  isAction,
  operandsIn,
  type Code,
  type Command,
  type Nodes,
  type Operand,
  type Pipeline,
  type TemplateNode,
} from "../syntax/ast";
import { Marks } from "./marks";

/** Stands for the dot or all of `.Values`, which have no name. A change to any of their keys matters to everyone. */
export const WHOLE = "(whole)";

/** One map that an expression may be. */
interface Place {
  /** Its field, the variable that it was made for, or `WHOLE`. */
  readonly name: string;
  /** The names on the way to it. */
  readonly above: readonly string[];
  /** Who else can see it: every define, the caller, or nobody. */
  readonly owner: "values" | "argument" | "body";
  /** The field of the argument that it is, or is in. */
  readonly parameter?: string;
  /** For a map or list that the template has made: what it has put in, by key where that is spelt out. */
  readonly held?: Held[];
}

interface Held {
  readonly key: string | undefined;
  readonly places: Places;
}

type Places = readonly Place[];

/** A change to one `key` of a map, or to any. */
interface Write extends Omit<Place, "held"> {
  readonly key: string | undefined;
}

const ARGUMENT: Place = { name: WHOLE, above: [], owner: "argument" };
const ROOT: Places = [ARGUMENT];
/** Functions whose result shares no map with their arguments. */
const COPIES = /^(deepCopy|from[A-Z]\w+|include|tpl)$/;

/** A body whose maps take more looks than this is taken to change all values from there on. Real ones take hundreds. */
const MOST_LOOKS = 50_000;
const ALL_VALUES: Places = [{ name: WHOLE, above: [], owner: "values" }];

const finderOf = new WeakMap<Marks, WriteFinder>();

/** Code can read a change only if it has all the names of one of these. */
type Ways = readonly (readonly string[])[];

/** For each action that may change a map. */
export function writesOf(marks: Marks): ReadonlyMap<TemplateNode, Ways> {
  return findWrites(marks).byAction;
}

/** Whether a define may change a map that its caller can see. */
export function writesOutside(define: Marks | undefined): boolean {
  return define !== undefined && define.traits.writes && findWrites(define).outside.size > 0;
}

function findWrites(marks: Marks): WriteFinder {
  let finder = finderOf.get(marks);
  if (finder) return finder;
  // A define may include itself.
  finderOf.set(marks, (finder = new WriteFinder(marks)));
  if (!marks.traits.writes) return finder;
  finder.visit(marks.body, ROOT);
  // What `=` assigns may be used further up, in the next round of a loop.
  if (actionsIn(marks.body).some(({ code }) => code.variables.length > 0 && !code.declares))
    finder.visit(marks.body, ROOT);
  return finder;
}

class WriteFinder {
  readonly byAction = new Map<TemplateNode, Ways>();
  /** Those that a caller can see, each once. */
  readonly outside = new Map<string, Write>();
  /** All that each variable is ever given. */
  private readonly variables = new Map([["$", ROOT]]);
  private written: string[][] = [];
  /** The variable that the action assigns, which names the maps that it makes. */
  private assigned = "";
  private looks = 0;

  constructor(private readonly marks: Marks) {}

  visit(nodes: Nodes, dot: Places): void {
    for (const node of nodes) {
      if (!isAction(node)) continue;
      this.assigned = node.code.variables.at(-1) ?? "";
      const isFollowed = this.looks < MOST_LOOKS;
      const value = isFollowed && this.mayMatter(node) ? this.pipeline(node.code, dot) : [];
      if (!isFollowed && this.mayWrite(node.code)) this.write(ALL_VALUES, undefined);
      if (this.written.length > 0) {
        this.byAction.set(node, this.written);
        this.written = [];
      }
      const inner = node.kind === "range" ? child(value, undefined) : value;
      if (node.kind === "range") this.assign(node.code.variables, inner);
      this.visit(node.body, node.kind === "if" ? dot : inner);
      this.visit(node.otherwise, dot);
    }
  }

  /** Most actions only print or test. */
  private mayMatter({ kind, code }: Action): boolean {
    return kind === "with" || kind === "range" || code.variables.length > 0 || this.mayWrite(code);
  }

  private mayWrite({ writes, strings }: Code): boolean {
    return writes || strings.some((word) => writesOutside(this.marks.defines.get(word)));
  }

  private look(places: Places): Places {
    for (const { held } of places) this.looks += 1 + (held?.length ?? 0);
    return places;
  }

  private pipeline({ commands, variables }: Pipeline, dot: Places): Places {
    let value: Places | undefined;
    for (const command of commands) value = this.command(command, dot, value);
    this.assign(variables, value ?? []);
    return value ?? [];
  }

  private assign(variables: readonly string[], places: Places): void {
    for (const name of variables)
      if (name !== "$_")
        this.variables.set(name, this.look(distinct([...(this.variables.get(name) ?? []), ...places])));
  }

  private operand(operand: Operand, dot: Places): Places {
    if (operand.kind === "field") return child(this.operand(operand.of, dot), operand.name);
    if (operand.kind === "variable")
      return operand.name === "." ? dot : this.look(this.variables.get(operand.name) ?? []);
    if (operand.kind === "function") return this.made([]);
    return operand.kind === "pipeline" ? this.pipeline(operand, dot) : [];
  }

  private command(command: Command, dot: Places, piped: Places | undefined): Places {
    const called = functionOf(command);
    const operands = command.operands.slice(called === undefined ? 0 : 1);
    const args = operands.map((operand) => this.operand(operand, dot)).concat(piped ? [piped] : []);
    const [target = [], ...others] = args;
    if (called === undefined) return target;
    const name = withoutMust(called);
    if (name === "index" || name === "get")
      return others.reduce((of, _, at) => child(of, keyIn(operands[at + 1])), target);
    if (name === "list" || name === "tuple") return this.made(args.map((places, at) => ({ key: String(at), places })));
    if (name === "dict")
      return this.made(args.flatMap((places, at) => (at % 2 === 1 ? { key: keyIn(operands[at - 1]), places } : [])));
    if (name === "first" || name === "last") return child(target, name === "first" ? "0" : undefined);
    if (name === "set" || name === "unset" || name.startsWith("merge")) {
      const key = name.startsWith("merge") ? undefined : keyIn(operands[1]);
      const given = name.startsWith("merge") ? child(others.flat(), undefined) : (others[1] ?? []);
      this.write(target, key);
      for (const { held } of target) held?.push({ key, places: given });
      // Stored where it is not followed, a map may be changed under another name.
      if (key !== undefined && target.some(({ held }) => !held))
        this.write(
          given.filter((each) => each.name !== WHOLE),
          undefined,
        );
      return target;
    }
    // The name of the define may be computed from a string.
    if (name === "include" && operands[0])
      for (const part of operandsIn(operands[0])) this.call(keyIn(part), args.at(-1) ?? []);
    // Any other function may give what it is given, with the entries in another order.
    return COPIES.test(name)
      ? this.made([])
      : withHeld(args.flat()).map((place) => (place === ARGUMENT ? { ...place } : place));
  }

  private made(held: Held[]): Places {
    return [{ name: this.assigned, above: [], owner: "body", held }];
  }

  private call(define: string | undefined, argument: Places): void {
    const marks = define === undefined ? undefined : this.marks.defines.get(define);
    for (const write of marks ? [...findWrites(marks).outside.values()] : []) {
      const { name, owner, parameter, key } = write;
      const given = parameter === undefined ? argument : child(argument, parameter);
      // The define knows a map by the name of its parameter, and may reach it through any of those inside.
      const reached = this.look(withHeld(given));
      this.write(
        owner === "values" ? [write] : name === WHOLE || name === parameter ? reached : child(reached, name),
        key,
      );
    }
  }

  private write(targets: Places, key: string | undefined): void {
    for (const { name, above, owner, parameter } of targets) {
      this.written.push([name === WHOLE ? (key ?? name) : name]);
      // A loop over a map further up reaches it without its name.
      if (key !== undefined) for (const outer of above) this.written.push([outer, key]);
      if (owner !== "body")
        this.outside.set([name, owner, parameter, key].join("\0"), { name, above, owner, parameter, key });
    }
  }
}

/** The maps below these, under one key or any. */
function child(parents: Places, key: string | undefined): Places {
  if (key === "Values") return ALL_VALUES;
  const below = parents.flatMap((parent): Places => {
    const { name, above, owner, parameter, held = [] } = parent;
    // Nearly every template reads something below `global`, so that name says as little as `Values` does.
    if (key === "AsMap" || (key === "global" && owner === "values")) return [parent];
    const isArgument = parent === ARGUMENT;
    // An entry of a list, or of any key, goes by the name of its parent.
    const isNamed = key !== undefined && (isArgument || !/^\d+$/.test(key));
    const own = {
      name: isNamed ? key : name,
      above: isNamed && name !== WHOLE ? [...above, name] : above,
      owner,
      parameter: isArgument ? key : parameter,
    };
    return [own, ...held.flatMap((each) => (mayBeSame(each.key, key) ? each.places : []))];
  });
  return distinct(below);
}

/** These, and all that the template has put into them. */
function withHeld(places: Places): Places {
  const all = new Set(places);
  for (const { held = [] } of all) for (const each of held) for (const place of each.places) all.add(place);
  return distinct([...all]);
}

function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

function distinct(places: Places): Places {
  return places.length < 2
    ? places
    : uniqueBy(places, (place) =>
        place.held || place === ARGUMENT ? place : [place.name, place.owner, place.parameter].join("\0"),
      );
}

function keyIn(operand: Operand | undefined): string | undefined {
  return operand?.kind === "literal" ? String(operand.value) : undefined;
}
