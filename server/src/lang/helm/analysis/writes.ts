// Finds which maps an action may change, by `set`, `unset` and `merge` or through a define. Maps are told apart only by
// the names on the way to them: a change to `.Values.db.auth` can matter only to code that says `db` or `auth`.
import { withoutMust } from "../evaluate/functions/arguments";
import {
  functionOf,
  isAction,
  type Command,
  type Nodes,
  type Operand,
  type Pipeline,
  type TemplateNode,
} from "../syntax/ast";
import { Marks, Traits, type Names, type Writes } from "./marks";

/** The dot or all of `.Values`, which no name leads to. A change to any of its keys matters to everyone. */
export const WHOLE = "(whole)";
/** It is, or is a part of, the argument of the define. */
const ARGUMENT = "(argument)";
/** It is among the values, which every define can see. */
const VALUES = "(values)";
/** A new map, which has yet to be given to a variable. */
const NEW = "(new)";
/** Among a define's writes: it changes keys of its argument that it does not spell out. */
const ANY_KEY = "(any key)";

const NONE: Names = new Set();
const ROOT: Names = new Set([WHOLE, ARGUMENT]);
/** Functions whose result shares no map with their arguments. */
const COPIES = /^(deepCopy|from[A-Z]\w+|include|tpl)$/;

/** Names are mixed with the markers above. */
export function writesOf(marks: Marks): Writes {
  if (marks.writes) return marks.writes;
  // A define may include itself.
  const finder = (marks.writes = new WriteFinder(marks));
  if (marks.traits.writes) finder.visit(marks.body, ROOT);
  return finder;
}

/**
 * A define that is included for its text is taken to change only what it prints. Otherwise nearly every helper would
 * count, since that is how they build their text. A given list that is lost so is found by a thorough rendering.
 */
export function isRunForEffect({ prints }: Traits, variables: readonly string[]): boolean {
  return !prints || variables[0] === "$_";
}

class WriteFinder implements Writes {
  readonly byAction = new Map<TemplateNode, Names>();
  readonly outside = new Set<string>();
  /** All that each variable is ever given. */
  private readonly variables = new Map([["$", ROOT]]);
  /** The variables of the action that is being read. */
  private assigned: readonly string[] = [];
  private written = new Set<string>();

  constructor(private readonly marks: Marks) {}

  visit(nodes: Nodes, dot: Names): void {
    for (const node of nodes) {
      if (!isAction(node)) continue;
      this.assigned = node.code.variables;
      const value = this.pipeline(node.code, dot);
      if (this.written.size > 0) {
        this.byAction.set(node, this.written);
        this.written = new Set();
      }
      this.visit(node.body, node.kind === "if" ? dot : value);
      this.visit(node.otherwise, dot);
    }
  }

  private pipeline({ commands, variables }: Pipeline, dot: Names): Names {
    let value: Names | undefined;
    for (const command of commands) value = this.command(command, dot, value);
    for (const name of variables) this.assign(name, value ?? NONE);
    return value ?? NONE;
  }

  private assign(variable: string, value: Names): void {
    if (variable === "$_") return;
    const named = [...value].map((name) => (name === NEW ? variable : name));
    this.variables.set(variable, new Set([...(this.variables.get(variable) ?? NONE), ...named]));
  }

  private operand(operand: Operand, dot: Names): Names {
    if (operand.kind === "field") return child(this.operand(operand.of, dot), operand.name);
    if (operand.kind === "variable") return operand.name === "." ? dot : (this.variables.get(operand.name) ?? NONE);
    if (operand.kind === "function") return new Set([NEW]);
    return operand.kind === "pipeline" ? this.pipeline(operand, dot) : NONE;
  }

  private command(command: Command, dot: Names, piped: Names | undefined): Names {
    const called = functionOf(command);
    const operands = command.operands.slice(called === undefined ? 0 : 1);
    const args = operands.map((operand) => this.operand(operand, dot)).concat(piped ? [piped] : []);
    const [target = NONE, ...others] = args;
    if (called === undefined) return target;
    const name = withoutMust(called);
    if (name === "index" || name === "get") return operands.slice(1).map(literalIn).reduce(childIfNamed, target);
    if (name === "set" || name === "unset" || /^merge/.test(name)) {
      const key = /^merge/.test(name) ? undefined : literalIn(operands[1]);
      this.write(key === undefined ? target : child(target, key), key === undefined);
      if (operands[0]?.kind === "variable") this.assign(operands[0].name, union(others));
    }
    if (name === "include") for (const operand of operands) this.call(literalIn(operand), union(others));
    if (COPIES.test(name)) return new Set([NEW]);
    return union(name === "dict" || name === "list" ? [...args, new Set([NEW])] : args);
  }

  private call(name: string | undefined, argument: Names): void {
    const define = name === undefined ? undefined : this.marks.defines.get(name);
    if (!define || !isRunForEffect(define.traits, this.assigned)) return;
    const writes = writesOf(define).outside;
    const names = [...writes].filter((each) => each !== ARGUMENT && each !== ANY_KEY);
    if (writes.has(VALUES)) this.write(new Set(names), false);
    if (!writes.has(ARGUMENT)) return;
    const given = [...argument].filter((each) => each !== WHOLE || writes.has(ANY_KEY));
    this.write(new Set([...names.filter((each) => each !== VALUES), ...given]), writes.has(ANY_KEY));
  }

  private write(target: Names, isAnyKey: boolean): void {
    const isOutside = target.has(ARGUMENT) || target.has(VALUES);
    for (const name of target) {
      if (isVariable(name) || isOutside) this.written.add(name);
      if (isOutside && !isVariable(name) && name !== NEW) this.outside.add(name);
    }
    if (isAnyKey && target.has(ARGUMENT)) this.outside.add(ANY_KEY);
  }
}

function child(parent: Names, name: string): Names {
  if (name === "Values") return new Set([...parent].filter(isVariable).concat(WHOLE, VALUES));
  // Nearly every template reads something below `global`, so the name says as little as `Values` does.
  if (name === "global" || name === "AsMap") return parent;
  return new Set([...parent].filter((each) => each !== WHOLE).concat(name));
}

function childIfNamed(parent: Names, name: string | undefined): Names {
  return name === undefined ? parent : child(parent, name);
}

function isVariable(name: string): boolean {
  return name.startsWith("$");
}

function union(all: readonly Names[]): Names {
  return new Set(all.flatMap((names) => [...names]));
}

function literalIn(operand: Operand | undefined): string | undefined {
  return operand?.kind === "literal" && typeof operand.value === "string" ? operand.value : undefined;
}
