// Seeded expressions, each with the locals, variables and template files that it reads.
import fc from "fast-check";
import { ANY_SORT, BOUND, FORMS, LEAVES, TEMPLATE_LINES, TYPES, type Sort } from "./grammar";

/** Terraform knows this index and we do not, so `[x][HIDDEN]` is a value that only we cannot see. */
const HIDDEN = 'length(md5("")) - 32';

/** In the order in which Terraform loads them. The last is loaded only on request, and so never counts. */
const VARIABLE_FILES = ["terraform.tfvars", "a.auto.tfvars", "b.auto.tfvars", "prod.tfvars"];

const SORTS: readonly Sort[] = [
  "string",
  "string",
  "number",
  "bool",
  "strings",
  "list",
  "map",
  "entries",
  "any",
  "any",
];

export function generateSamples(seed: number, count: number): Sample[] {
  const streams = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: count });
  return streams.map((dice, index) => new Sample(`x${index}`, dice));
}

export class Sample {
  /** Several samples may each give a part of one variable file. */
  readonly files: Record<string, string> = {};
  /** The references to its variables and locals. The last is the whole expression. */
  readonly references: string[] = [];

  /** Those of them that nothing reads, but that repeat an argument of `try` or `can`. */
  readonly caught: string[] = [];

  constructor(
    private readonly name: string,
    private readonly dice: Iterator<number>,
  ) {
    const sort = this.pick(SORTS);
    const isBareVariable = this.chance(8);
    this.local((isBareVariable && this.variable(sort)) || this.compound(sort, this.roll(3) + 1, []));
    const file = `${name}.tf`;
    if (this.chance(10)) this.files[file] = (this.files[file] ?? "").replaceAll("\n", "\r\n");
  }

  get text(): string {
    return Object.entries(this.files)
      .map(([name, text]) => (name === `${this.name}.tf` ? text : `-- ${name} --\n${text}`))
      .join("");
  }

  private expression(sort: Sort, depth: number, bound: readonly string[]): string {
    const usable = bound.filter((name) => BOUND[name] === sort || sort === "scalar" || sort === "any");
    if (usable.length > 0 && this.chance(60)) return this.pick(usable);
    if (this.chance(2)) return `[${this.expression(sort, depth, bound)}][${HIDDEN}]`;
    if (this.chance(1)) return `(${this.literal("any")})`;
    if (this.chance(3)) return this.local(this.expression(sort, depth, []));
    const variable = this.chance(8) && this.variable(sort);
    if (variable) return variable;
    if (depth > 0 && FORMS[sort].length > 0 && this.chance(60)) return this.compound(sort, depth, bound);
    const leaf = this.fill(this.pick(LEAVES[sort]), sort, 0, bound);
    return /^(-|\d|null)/.test(leaf) && sort !== "number" ? `(${leaf})` : leaf;
  }

  private compound(sort: Sort, depth: number, bound: readonly string[]): string {
    return this.fill(this.pick(this.chance(25) ? ANY_SORT : FORMS[sort]), sort, depth - 1, bound);
  }

  private fill(form: string, own: Sort, depth: number, bound: readonly string[]): string {
    return form.replace(/‹(.*?)›/g, (_, hole: string) => {
      if (hole === "heredoc") return this.heredoc(depth);
      if (hole.startsWith("template ")) return this.template(hole === "template file", depth, bound);
      const [sort, ...names] = hole.replace("!", "").split(" ");
      const expression = this.expression((sort || own) as Sort, depth, [...bound, ...names]);
      if (hole.endsWith("!") && bound.length === 0) this.caught.push(this.local(expression));
      return expression;
    });
  }

  private literal(sort: Sort): string {
    return this.pick(LEAVES[sort]).replace(/‹(.*?)›/g, (_, inner: Sort) => this.literal(inner));
  }

  private heredoc(depth: number): string {
    const lines = this.templateLines().map((line) => `${this.fill(line, "string", depth, [])}\n`);
    return this.local(`${this.pick(["<<", "<<-", "<<-"])}EOT\n${lines.join("")}  EOT`);
  }

  /** A template sees only the variables that it is given, so each hole becomes one. */
  private template(isFile: boolean, depth: number, bound: readonly string[]): string {
    const variables: string[] = [];
    const body = this.templateLines()
      .join(this.pick(["\n", "\n", "\r\n"]))
      .replace(/‹(\w+) ?(.*?)›/g, (_, sort: Sort, loopVariable: string) => {
        if (loopVariable) return loopVariable;
        return `p${variables.push(`p${variables.length + 1} = ${this.expression(sort, depth, bound)}`)}`;
      });
    const file = `${this.name}-${Object.keys(this.files).length}.tftpl`;
    this.files[file] = body + this.pick(["", "\n"]);
    const source = isFile ? `"\${path.module}/${file}"` : this.local(`file("${file}")`);
    return `${isFile ? "templatefile" : "templatestring"}(${source}, { ${variables.join(", ")} })`;
  }

  private templateLines(): string[] {
    const margins = ["", "  ", "  ", "    ", "    ", "\t"];
    return Array.from({ length: this.roll(3) + 1 }, () => this.pick(margins) + this.pick(TEMPLATE_LINES));
  }

  private local(expression: string): string {
    const name = this.declare("local");
    this.append(`${this.name}.tf`, `locals {\n  ${name} = ${expression}\n}\n`);
    return `local.${name}`;
  }

  /** A default that does not fit its type would stop Terraform from loading the module, so values come from files. */
  private variable(sort: Sort): string | undefined {
    const types = TYPES[sort];
    if (!types) return undefined;
    const [name, type] = [this.declare("var"), this.pick(types)];
    const hasDefault = type === "any" || (sort === "strings" && /\(string\)/.test(type));
    const lines = [`type = ${type}`, `default = ${hasDefault ? this.literal(sort) : "null"}`];
    if (hasDefault && sort !== "scalar" && this.chance(30)) lines.push("nullable = false");
    this.append(`${this.name}.tf`, `variable "${name}" {\n  ${lines.join("\n  ")}\n}\n`);
    for (const file of VARIABLE_FILES.filter(() => this.chance(hasDefault ? 25 : 50)))
      this.append(file, `${name} = ${this.chance(8) ? "null" : this.literal(sort)}\n`);
    return `var.${name}`;
  }

  private declare(root: "local" | "var"): string {
    const name = `${this.name}_${this.references.length}`;
    this.references.push(`${root}.${name}`);
    return name;
  }

  private append(file: string, text: string): void {
    this.files[file] = (this.files[file] ?? "") + text;
  }

  private roll(sides: number): number {
    return (this.dice.next().value as number) % sides;
  }

  private chance(percent: number): boolean {
    return this.roll(100) < percent;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.roll(choices.length)] as T;
  }
}
