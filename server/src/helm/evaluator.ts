import { attempt, LIMITS, NotChecked } from "../values/limits";
import type { Span } from "../values/span";
import { Conditions, type Turn, type Watch } from "./conditions";
import {
  type Datum,
  fromData,
  type InputPath,
  keyOf,
  NIL,
  number,
  sortedEntries,
  stringIn,
  text,
  unknown,
} from "./datum";
import type { Focus } from "./focus";
import { findFunction } from "./functions";
import type { Context } from "./functions/context";
import { parseTemplate } from "./parser";
import { printed, toYaml } from "./print";
import { sourceOver } from "./pieces-source";
import type { Action, Control, Jump, Node, Operand, Pipeline, Print } from "./template";
import { isKnown, type Piece, stringOf, type Text } from "./text";
import { type Guess, supplied } from "./values";

/** What stays the same through all renderings of a chart. */
export interface Engine {
  readonly findDefine: (name: string) => readonly Node[] | undefined;
  readonly focus: Focus;
  readonly kubernetesVersion: string;
  /** Whether any template calls `fail`. */
  readonly validates?: boolean;
}

export interface Job {
  readonly body: readonly Node[];
  readonly at: Span;
  readonly root: Datum;
  readonly guesses: readonly Guess[];
  /** Evaluate even the actions that seem to have nothing to do with a list. */
  readonly thorough: boolean;
  /** Shared by the renderings of one template. */
  readonly budget: { steps: number };
}

export interface Rendering {
  readonly text: Text;
  readonly turns: readonly Turn[];
  /** The keys of the inputs that were looked at. */
  readonly reads: ReadonlySet<string>;
}

interface Scope {
  readonly variables: Map<string, Datum>;
  readonly outer?: Scope;
}

/** Bitnami's library is rarely in a checkout, and a third of all charts print their lists through this part of it. */
const BITNAMI_RENDER = "common.tplvalues.render";
/** Below a supplied value every field is supplied, but not without end: helpers walk such trees. */
const DEEPEST_SUPPLIED = 10;
/** So that a text that doubles in a loop runs into the limit on steps. */
const CHARACTERS_IN_A_STEP = 64;

/** Throws `NotChecked` past a limit. */
export function render(engine: Engine, job: Job): Rendering {
  return new Evaluator(engine, job).render();
}

class Evaluator {
  private readonly conditions: Conditions;
  private readonly context: Context;
  private readonly reads = new Set<string>();
  private depth = 0;
  private at: Span;
  /** The node that called the define being run, if that define has no list of its own to steer by. */
  private caller?: Watch;

  constructor(
    private readonly engine: Engine,
    private readonly job: Job,
  ) {
    this.at = job.at;
    this.conditions = new Conditions(job.guesses);
    this.context = {
      test: this.conditions.test,
      compared: this.conditions.compared,
      field: (of, name) => this.field(of, name),
      include: (name, dot) => this.include(name, dot),
      tpl: (template, dot) => this.tpl(template, dot),
      meter: (depth) => this.spend(1, depth),
      kubernetesVersion: engine.kubernetesVersion,
    };
  }

  render(): Rendering {
    const output: Piece[] = [];
    this.engine.focus.hasLists(this.job.body);
    this.run(this.job.body, scopeOf(this.job.root), output);
    return { text: output, turns: this.conditions.turns, reads: this.reads };
  }

  private run(nodes: readonly Node[], outer: Scope, output: Piece[]): Jump | undefined {
    const scope = { variables: new Map(), outer };
    for (const node of nodes) {
      this.spend(1);
      if (node.kind === "text") this.emit(node.text, output);
      else if (node.kind === "print") this.print(node, scope, output);
      else {
        const jump = "body" in node ? this.control(node, scope, output) : node;
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private print(node: Print, scope: Scope, output: Piece[]): void {
    const isAssignment = node.pipeline.variables.length > 0;
    const isSkipped = !isAssignment && this.depth === 0 && !this.job.thorough && !this.engine.focus.isNeeded(node);
    const value = isSkipped ? unknown("skipped") : this.watching(node, () => this.pipeline(node.pipeline, scope));
    if (isAssignment) return;
    this.emit(
      printed(value, this.context.meter).map((piece) => ({ ...piece, via: { action: node, inner: piece.via } })),
      output,
    );
  }

  private control(node: Control, outer: Scope, output: Piece[]): Jump | undefined {
    const scope: Scope = { variables: new Map(), outer };
    const [value, isTrue] = this.watching(node, () => {
      const result = this.pipeline(node.pipeline, scope);
      return [result, this.conditions.test(result)] as const;
    });
    if (!isTrue) return this.run(node.otherwise, scope, output);
    if (node.kind === "with") scope.variables.set(".", value);
    if (node.kind !== "range") return this.run(node.body, scope, output);

    for (const [key, item] of this.members(value)) {
      const names = node.pipeline.variables;
      scope.variables.set(".", item);
      names.forEach((name, index) => scope.variables.set(name, index === names.length - 1 ? item : key));
      this.spend(1);
      if (this.run(node.body, scope, output)?.kind === "break") break;
    }
    return undefined;
  }

  private *members(datum: Datum): Iterable<readonly [Datum, Datum]> {
    if (datum.kind === "list") for (const [index, item] of datum.items.entries()) yield [number(index), item];
    else if (datum.kind === "map") {
      for (const [name] of sortedEntries(datum)) yield [text(name), this.field(datum, name)];
    } else if (datum.kind === "number")
      for (let index = 0; index < datum.value; index++) yield [number(index), number(index)];
    else yield [unknown("key", [datum]), this.field(datum, "*")];
  }

  private watching<T>(node: Action & Node, work: () => T): T {
    const { watched } = this.conditions;
    this.at = node.span;
    this.conditions.watched = this.engine.focus.isRelevant(node) ? { node, noted: 0 } : this.caller;
    const result = work();
    this.conditions.watched = watched;
    return result;
  }

  private pipeline({ commands, variables, declares }: Pipeline, scope: Scope): Datum {
    let value: Datum | undefined;
    for (const { operands } of commands) value = this.command(operands, value, scope);
    for (const name of variables)
      (declares ? scope : (ownerOf(name, scope) ?? scope)).variables.set(name, value ?? NIL);
    return value ?? NIL;
  }

  private command([head, ...rest]: readonly Operand[], piped: Datum | undefined, scope: Scope): Datum {
    this.spend(1);
    if (!head) return NIL;
    if (head.kind === "function" && (head.name === "and" || head.name === "or")) {
      // Both stop at the first operand that settles the result, and return it.
      const operands = [...rest.map((operand) => () => this.operand(operand, scope)), ...(piped ? [() => piped] : [])];
      let value = NIL;
      for (const operand of operands) if (this.conditions.test((value = operand())) === (head.name === "or")) break;
      return value;
    }
    const args = [...rest.map((operand) => this.operand(operand, scope)), ...(piped ? [piped] : [])];
    if (head.kind === "function")
      return this.charged(findFunction(head.name)?.(args, this.context) ?? unknown(head.name, args));
    const value = this.operand(head, scope);
    if (args.length === 0) return value;
    return value.kind === "method" ? value.call(args) : unknown("call", [value, ...args]);
  }

  private operand(operand: Operand, scope: Scope): Datum {
    switch (operand.kind) {
      case "literal":
        return fromData(operand.value);
      case "pipeline":
        return this.pipeline(operand, scope);
      case "function":
        return this.command([operand], undefined, scope);
      case "variable":
        return ownerOf(operand.name, scope)?.variables.get(operand.name) ?? unknown(operand.name);
      case "field":
        return this.field(this.operand(operand.of, scope), operand.name);
    }
  }

  private field(of: Datum, name: string): Datum {
    const input: InputPath | undefined = of.input && [...of.input, name];
    const found = of.kind === "map" ? of.entries.get(name) : undefined;
    const read = found?.input ?? input;
    if (read) this.reads.add(keyOf(read));
    if (of.kind === "map" || of.kind === "nil") return found ?? { kind: "nil", input };
    return of.kind === "unknown" && of.supplied && input && input.length < DEEPEST_SUPPLIED
      ? supplied(input)
      : unknown(name, [of]);
  }

  private include(name: string, dot: Datum): Datum | undefined {
    const body = this.engine.findDefine(name);
    if (body) return this.call(body, dot);
    if (name !== BITNAMI_RENDER) return undefined;
    const value = this.field(dot, "value");
    return this.tpl(
      value.kind === "text" ? value : text(toYaml(value, this.context.meter)),
      this.field(dot, "context"),
    );
  }

  private tpl(template: Datum, dot: Datum): Datum | undefined {
    if (template.kind !== "text") return undefined;
    if (!stringOf(template.text).includes("{{")) return template;
    if (!isKnown(template.text)) return undefined;
    const parsed = attempt(() => parseTemplate(sourceOver(template.text, this.at), template.text));
    return parsed instanceof NotChecked ? undefined : this.call(parsed.body, dot);
  }

  private call(body: readonly Node[], dot: Datum): Datum {
    if (this.depth >= LIMITS.callDepth)
      throw new NotChecked(`templates include each other more than ${LIMITS.callDepth} deep`, this.at);
    const [output, { caller }] = [[] as Piece[], this];
    this.caller = this.engine.focus.hasLists(body) ? undefined : this.conditions.watched;
    this.depth++;
    this.run(body, scopeOf(dot), output);
    this.depth--;
    this.caller = caller;
    return text(output);
  }

  private emit(pieces: Text, output: Piece[]): void {
    for (const piece of pieces) {
      this.spend(1 + piece.text.length / CHARACTERS_IN_A_STEP);
      output.push(piece);
    }
  }

  private charged(result: Datum): Datum {
    if (result.kind === "list") this.spend(result.items.length);
    if (result.kind === "text") this.spend(result.text.length + (stringIn(result)?.length ?? 0) / CHARACTERS_IN_A_STEP);
    return result;
  }

  private spend(steps: number, depth = 0): void {
    if (depth > LIMITS.nesting) throw new NotChecked(`a value is nested more than ${LIMITS.nesting} deep`, this.at);
    this.job.budget.steps -= steps;
    if (this.job.budget.steps >= 0) return;
    throw new NotChecked(`the template takes more than ${LIMITS.steps.toLocaleString("en")} steps`, this.at);
  }
}

function scopeOf(dot: Datum): Scope {
  return { variables: new Map<string, Datum>().set(".", dot).set("$", dot) };
}

function ownerOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : ownerOf(name, scope.outer);
}
