// Terraform's rules for telling a block from an argument, and a template from text, which look alike in JSON.

/** The blocks around a field. */
export interface SchemaPosition {
  /** The outermost first. */
  readonly types: readonly string[];
  /** The first label of the outermost, such as a resource's type. */
  readonly label: string;
}

/** Whether a field at any depth of a resource is nested blocks. It may hold no object, as `[]` and `null` do not. */
export type BlockSchema = (resourceType: string, name: string, holdsObjects: boolean) => boolean;

/** What a string is: a template, its own text, or the source of an expression. */
export type Strings = "template" | "text" | "code";

/** Terraform's own blocks, by the type of the block around them, with the number of their labels. */
const OWN_BLOCKS: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  "": { resource: 2, data: 2, variable: 1, output: 1, module: 1, provider: 1, terraform: 0, locals: 0 },
  terraform: { required_providers: 0 },
  variable: { validation: 0 },
  resource: { lifecycle: 0, connection: 0, provisioner: 1 },
  data: { lifecycle: 0 },
};

const CODE_ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  variable: ["type"],
  resource: ["provider", "depends_on"],
  data: ["provider", "depends_on"],
  module: ["depends_on"],
  lifecycle: ["ignore_changes", "replace_triggered_by"],
  dynamic: ["iterator"],
};

const TEXT_ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  module: ["source", "version"],
  provider: ["alias", "version"],
  output: ["description"],
};

/** The number of labels of the block that this name stands for; undefined if it is an argument. */
export function labelCountOf(
  name: string,
  { types, label }: SchemaPosition,
  holdsObjects: boolean,
  schema: BlockSchema,
): number | undefined {
  const [outermost = "", nested] = types;
  const own = nested === undefined ? entryOf(entryOf(OWN_BLOCKS, outermost), name) : undefined;
  if (own !== undefined || outermost !== "resource" || entryOf(OWN_BLOCKS.resource, nested ?? "") !== undefined)
    return own;
  if (types.at(-1) === "dynamic") return name === "content" ? 0 : undefined;
  if (name === "dynamic") return 1;
  return name !== "for_each" && schema(label, name, holdsObjects) ? 0 : undefined;
}

export function stringsIn(argument: string, { types }: SchemaPosition): Strings {
  const [outermost, parent = ""] = [types[0], types.at(-1)];
  // A provider may give a nested block the name of one of Terraform's own.
  const isOwn = types.length === 1 || parent === "lifecycle" || parent === "dynamic";
  if (isOwn && entryOf(CODE_ARGUMENTS, parent)?.includes(argument)) return "code";
  if (isOwn && entryOf(TEXT_ARGUMENTS, parent)?.includes(argument)) return "text";
  return outermost === undefined || outermost === "terraform" || (isOwn && parent === "variable") ? "text" : "template";
}

function entryOf<T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
