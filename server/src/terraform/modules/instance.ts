import { relative, resolve, sep } from "node:path";
import { LIMITS, NotChecked } from "../../values/limits";
import { isNull, type Value } from "../../values/value";
import { evaluate } from "../evaluate/evaluate";
import { asPlaceholder, isBlank } from "../evaluate/placeholders";
import { neverNull } from "../evaluate/restrictions";
import { type ModuleValues, NO_VALUES, type Scope } from "../evaluate/scope";
import { ANY, convert, readType } from "../evaluate/types";
import { map, unknown, unlessRefused } from "../evaluate/values";
import type { Attribute, Block, Name, Node } from "../syntax/ast";
import { attributeOf, labelOf, spanOf, textOf } from "../syntax/walk";
import { expandResource } from "./expansion";
import { localSourceOf, type Module } from "./module";

/** What all the modules under one root share. */
export interface Configuration extends Pick<Scope, "budget" | "files" | "reading"> {
  /** The folder of the root module, in which Terraform runs. */
  readonly root: string;
  /** Undefined for a folder that cannot be read as a module. */
  moduleAt(folder: string): Module | undefined;
  /** The `module` blocks that name a folder, under any root. */
  callsOf(folder: string): readonly Block[];
}

/** The values given for a module's variables. */
export type Inputs = RootInputs | Call;

interface RootInputs {
  /** From the variable files. Undefined if these cannot be known, which leaves every variable unknown. */
  readonly assignments: ReadonlyMap<string, Attribute> | undefined;
  /** Whether a file that only `-var-file` loads sets this variable. */
  readonly isSetOnRequest?: (name: string) => boolean;
}

interface Call {
  readonly caller: ModuleInstance;
  readonly block: Block;
  readonly scope: Scope;
  readonly standsIn?: boolean;
}

/** A module with the inputs of one call. Each variable, local and output is computed when first read. */
export class ModuleInstance implements ModuleValues {
  readonly scope: Scope;
  private readonly values = new Map<string, Value | undefined>();
  private readonly children = new Map<Block, readonly ModuleInstance[]>();
  private twin: ModuleInstance | undefined;

  constructor(
    readonly module: Module,
    private readonly configuration: Configuration,
    private readonly inputs: Inputs,
  ) {
    const called = "caller" in inputs;
    const { budget, files, reading } = configuration;
    this.scope = { module: this, budget, files, reading, bindings: new Map(), repeated: false, called };
  }

  /** False if the `count` or `for_each` of its call is unknown. */
  get isCertain(): boolean {
    return !("caller" in this.inputs && this.inputs.standsIn);
  }

  /** The module as `terraform validate` sees it, with every variable unknown. */
  get unconfigured(): ModuleInstance {
    return (this.twin ??= new ModuleInstance(this.module, this.configuration, { assignments: undefined }));
  }

  resolve(root: string, name: string, member: string | undefined): Value | undefined {
    if (root === "var") return this.once(`var.${name}`, () => this.variable(name));
    if (root === "local") return this.once(`local.${name}`, () => this.valueOf(this.module.locals.get(name)));
    return root === "module" && member !== undefined ? this.outputs(name, member) : undefined;
  }

  path(name: string): string | undefined {
    const { root } = this.configuration;
    if (name === "module") return relative(root, this.module.folder).replaceAll(sep, "/") || ".";
    return name === "root" ? "." : name === "cwd" ? root.replaceAll(sep, "/") : undefined;
  }

  otherUsers(reference: Name): readonly Node[] {
    return this.module.otherUsers(reference);
  }

  /** What every caller of the module, or a variable file that is loaded unasked, gives for a variable. */
  argumentsFor(name: string): Attribute[] {
    const { inputs, configuration, module } = this;
    if (!("block" in inputs)) return [inputs.assignments?.get(name)].filter((given) => given !== undefined);
    return configuration.callsOf(module.folder).flatMap((call) => attributeOf(call, name) ?? []);
  }

  isSetOnRequest(name: string): boolean {
    return !("block" in this.inputs) && (this.inputs.isSetOnRequest?.(name) ?? false);
  }

  /** Undefined for a remote module, or one that calls itself. */
  moduleOf(call: Block): Module | undefined {
    const source = localSourceOf(call);
    const module = source === undefined ? undefined : this.configuration.moduleAt(resolve(this.module.folder, source));
    const callers = this.lineage();
    if (!module || callers.includes(module.folder)) return undefined;
    if (callers.length <= LIMITS.callDepth) return module;
    throw new NotChecked(`modules are nested more than ${LIMITS.callDepth} deep`, spanOf(call, call.labels[0]));
  }

  /** The instances that a `module` block makes. */
  instancesOf(call: Block): readonly ModuleInstance[] {
    const known = this.children.get(call);
    if (known) return known;
    // A `for_each` that reads the module's own outputs finds none.
    this.children.set(call, []);
    const module = this.moduleOf(call);
    this.configuration.budget.spend(1, call);
    const instances = (module ? expandResource(call, this.scope).instances : []).flatMap((each) =>
      module ? new ModuleInstance(module, this.configuration, { ...each, caller: this, block: call }) : [],
    );
    this.children.set(call, instances);
    return instances;
  }

  private lineage(): string[] {
    return [...("caller" in this.inputs ? this.inputs.caller.lineage() : []), this.module.folder];
  }

  /** A value that depends on itself is unknown. */
  private once(key: string, compute: () => Value | undefined): Value | undefined {
    if (!this.values.has(key)) {
      this.values.set(key, undefined);
      this.values.set(key, compute());
    }
    return this.values.get(key);
  }

  private valueOf(attribute: Attribute | undefined, scope = this.scope): Value | undefined {
    return attribute && evaluate(attribute.value, scope);
  }

  private variable(name: string): Value | undefined {
    const declaration = this.module.block("variable", name);
    if (!declaration) return undefined;
    const constants: Scope = { ...this.scope, module: NO_VALUES };
    const given = this.given(name, declaration, constants);
    const nullable = attributeOf(declaration, "nullable");
    const refusesNull = nullable !== undefined && /^"?false"?$/.test(textOf(nullable.value));
    const value = !given || (isNull(given) && refusesNull) ? this.defaultOf(declaration, constants) : given;
    const type = attributeOf(declaration, "type");
    return (
      value &&
      unlessRefused(() =>
        convert(refusesNull ? neverNull(value) : value, type ? readType(type.value) : ANY, (fallback) =>
          evaluate(fallback, constants),
        ),
      )
    );
  }

  /** A module that is called has all its arguments in sight, so there an empty default is really in force. */
  private defaultOf(declaration: Block, constants: Scope): Value | undefined {
    const value = this.valueOf(attributeOf(declaration, "default"), constants);
    if (!value || this.scope.called || !isBlank(value)) return value;
    return this.isSetOnRequest(labelOf(declaration)) ? unknown(value.origin) : asPlaceholder(value);
  }

  private given(name: string, declaration: Block, constants: Scope): Value | undefined {
    const { inputs } = this;
    if ("block" in inputs) return this.valueOf(attributeOf(inputs.block, name), inputs.scope);
    return inputs.assignments
      ? this.valueOf(inputs.assignments.get(name), constants)
      : unknown({ span: spanOf(declaration) });
  }

  /** `module.NAME`, of which only the one output that is read gets computed. */
  private outputs(name: string, output: string): Value | undefined {
    const call = this.module.block("module", name);
    if (!call || attributeOf(call, "count") || attributeOf(call, "for_each")) return undefined;
    const [child] = this.instancesOf(call);
    const declaration = child?.module.block("output", output);
    const value =
      declaration && child?.once(`output.${output}`, () => child.valueOf(attributeOf(declaration, "value")));
    const origin = { span: spanOf(call) };
    return value && map([{ name: labelOf(declaration), value, origin }], origin, true);
  }
}
