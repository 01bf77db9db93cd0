import { attempt, LIMITS, NotChecked } from "../values/limits";
import { PieceIndex, sourceOver, stringOf } from "../values/pieces";
import type { Span } from "../values/span";
import { Conditions, type Turn, type Watch } from "./conditions";
import { type Datum, fromData, NIL, number, sortedEntries, stringIn, text, unknown } from "./datum";
import type { Focus } from "./focus";
import { findFunction } from "./functions";
import type { Context } from "./functions/context";
import { type Misuse, misuseIn } from "./functions/signatures";
import { EACH, type InputPath, keyOf } from "./input-path";
import { parseTemplate } from "./parser";
import { printed, toYaml } from "./print";
import type { Action, Command, Control, Jump, Node, Operand, Pipeline, Print } from "./template";
import { type Guard, isKnown, type Piece, placeOf, type Text } from "./text";
import { type Guess, supplied } from "./values";

/** What stays the same through all renderings of a chart. */
export interface Engine {
  readonly findDefine: (name: string) => readonly Node[] | undefined;
  readonly focus: Focus;
  readonly kubernetesVersion: string;
  /** Without it, the one that `helm template` uses. */
  readonly releaseName?: string;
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
  readonly mishaps: readonly Mishap[];
  /** A test of a sample could not be computed, so Helm may print something else. */
  readonly isInDoubt: boolean;
}

/** An input was given to something that wants another kind of value. The rendering goes on, with an unknown. */
export interface Mishap extends Misuse {
  /** The action where it happened, and those that included that. */
  readonly actions: readonly Action[];
  /** The call, and the one piped into it. */
  readonly command?: Command;
  readonly before?: Command;
}

interface Scope {
  readonly variables: Map<string, Datum>;
  readonly outer?: Scope;
}

/** Bitnami's library is rarely in a checkout, and a third of all charts print their lists through this part of it. */
export const BITNAMI_RENDER = "common.tplvalues.render";
/** Below a supplied value every field is supplied, but not without end: helpers walk such trees. */
const DEEPEST_SUPPLIED = 10;
/** So that a text that doubles in a loop runs into the limit on steps. */
const CHARACTERS_IN_A_STEP = 64;
const SKIPPED = unknown("skipped");

/** Throws `NotChecked` past a limit. */
export function render(engine: Engine, job: Job): Rendering {
  return new Evaluator(engine, job).render();
}

class Evaluator {
  private readonly conditions: Conditions;
  private readonly context: Context;
  private readonly idle: ReadonlySet<Node>;
  private readonly reads = new Set<string>();
  private readonly mishaps: Mishap[] = [];
  /** Those being evaluated, the outermost first. */
  private readonly actions: Action[] = [];
  private guard?: Guard;
  private depth = 0;
  private at: Span;
  /** The node that called the define being run, if that define has no list of its own to steer by. */
  private caller?: Watch;

  constructor(
    private readonly engine: Engine,
    private readonly job: Job,
  ) {
    this.at = job.at;
    this.idle = engine.focus.idleIn(job.body);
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
    this.run(this.job.body, scopeOf(this.job.root), output);
    const { turns, isInDoubt } = this.conditions;
    return { text: output, turns, reads: this.reads, mishaps: this.mishaps, isInDoubt };
  }

  private run(nodes: readonly Node[], outer: Scope, output: Piece[]): Jump | undefined {
    const scope = { variables: new Map(), outer };
    for (const node of nodes) {
      this.spend(1);
      if (node.kind === "text") this.emit(node.text, output);
      else if (!this.job.thorough && this.idle.has(node)) {
        if (node.kind === "print" && node.pipeline.variables.length === 0)
          output.push({ text: "", of: SKIPPED, via: { action: node } });
      } else if (node.kind === "print") this.print(node, scope, output);
      else {
        const jump = "body" in node ? this.control(node, scope, output) : node;
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private print(node: Print, scope: Scope, output: Piece[]): void {
    const value = this.watching(node, () => this.pipeline(node.pipeline, scope));
    if (node.pipeline.variables.length > 0) return;
    this.emit(
      printed(value, this.context.meter).map((piece) => ({
        ...piece,
        via: { action: node, guard: this.guard, inner: piece.via },
      })),
      output,
    );
  }

  private control(node: Control, outer: Scope, output: Piece[]): Jump | undefined {
    const scope: Scope = { variables: new Map(), outer };
    const [value, isTrue, filled] = this.watching(node, () => {
      const result = this.pipeline(node.pipeline, scope);
      const { test, watched } = this.conditions;
      return [result, test(result), watched?.node === node ? watched.filled : []] as const;
    });
    if (!isTrue) return this.run(node.otherwise, scope, output);
    const { guard } = this;
    this.guard = { action: node, filled, outer: guard };
    const jump = this.branch(node, value, scope, output);
    this.guard = guard;
    return jump;
  }

  private branch(node: Control, value: Datum, scope: Scope, output: Piece[]): Jump | undefined {
    if (node.kind === "with") scope.variables.set(".", value);
    if (node.kind !== "range") return this.run(node.body, scope, output);

    this.actions.push(node);
    const members = this.members(value);
    this.actions.pop();
    for (const [key, item] of members) {
      const names = node.pipeline.variables;
      scope.variables.set(".", item);
      names.forEach((name, index) => scope.variables.set(name, index === names.length - 1 ? item : key));
      this.spend(1);
      if (this.run(node.body, scope, output)?.kind === "break") break;
    }
    return undefined;
  }

  private members(datum: Datum): Iterable<readonly [Datum, Datum]> {
    if (datum.kind === "list") return datum.items.map((item, index) => [number(index), item]);
    if (datum.kind === "map") return sortedEntries(datum).map(([name]) => [text(name), this.field(datum, name)]);
    return datum.kind === "number" ? countTo(datum.value) : [[unknown("key", [datum]), this.field(datum, EACH)]];
  }

  private watching<T>(node: Action & Node, work: () => T): T {
    const { watched } = this.conditions;
    this.at = node.span;
    this.conditions.watched = this.engine.focus.isRelevant(node) ? { node, noted: 0, filled: [] } : this.caller;
    this.actions.push(node);
    const result = work();
    this.actions.pop();
    this.conditions.watched = watched;
    return result;
  }

  private pipeline({ commands, variables, declares }: Pipeline, scope: Scope): Datum {
    let value: Datum | undefined;
    let before: Command | undefined;
    for (const command of commands) [value, before] = [this.command(command, value, before, scope), command];
    for (const name of variables)
      (declares ? scope : (ownerOf(name, scope) ?? scope)).variables.set(name, value ?? NIL);
    return value ?? NIL;
  }

  private command(command: Command, piped: Datum | undefined, before: Command | undefined, scope: Scope): Datum {
    const [head, ...rest] = command.operands;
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
    if (head.kind === "function") {
      const misuse = misuseIn(head.name, args);
      if (misuse) this.note(misuse, command, before);
      return this.charged(findFunction(head.name)?.(args, this.context) ?? unknown(head.name, args));
    }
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
        return this.command({ ...operand, operands: [operand] }, undefined, undefined, scope);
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
    if (found) return found;
    if (name === "AsMap" && of.kind === "map") return of;
    const isOpen = (of.kind === "unknown" && of.supplied) || (of.kind === "map" && of.open);
    if (isOpen && input && input.length < DEEPEST_SUPPLIED) return supplied(input);
    if (of.kind === "map" || of.kind === "nil") return { kind: "nil", input };
    if (of.kind !== "unknown")
      this.note({ datum: of, by: name === EACH ? "range" : `.${name}`, wanted: "map", isFatal: true });
    return unknown(name, [of]);
  }

  private note(misuse: Misuse, command?: Command, before?: Command): void {
    if (misuse.datum.sampled || misuse.datum.input)
      this.mishaps.push({ ...misuse, actions: this.actions.toReversed(), command, before });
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
    const parsed = attempt(() =>
      parseTemplate(sourceOver(new PieceIndex(template.text, placeOf), this.at), template.text),
    );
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

function* countTo(end: number): Iterable<readonly [Datum, Datum]> {
  for (let index = 0; index < end; index++) yield [number(index), number(index)];
}

function scopeOf(dot: Datum): Scope {
  return { variables: new Map<string, Datum>().set(".", dot).set("$", dot) };
}

function ownerOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : ownerOf(name, scope.outer);
}
