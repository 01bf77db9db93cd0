// The kinds of argument that functions insist on. Given another, Helm stops.
import type { Action, Command } from "../../syntax/ast";
import type { Datum } from "../datum";

type Kind = "text" | "list" | "map";

export interface Misuse {
  readonly datum: Datum;
  /** A function, `range`, or a field such as `.key`. */
  readonly by: string;
  readonly wanted: Kind;
  /** Which of a function's arguments it is. A piped one is the last. */
  readonly index?: number;
  /** If not, Helm goes on, but not as was meant. */
  readonly isFatal: boolean;
}

interface Signature {
  readonly wanted: Kind;
  readonly at: "first" | "last" | "all";
}

function rows(wanted: Kind, at: Signature["at"], names: readonly string[]): [string, Signature][] {
  return names.map((name) => [name, { wanted, at }]);
}

const SIGNATURES = new Map([
  ...rows("text", "first", ["tpl"]),
  ...rows("text", "last", ["indent", "nindent", "trunc", "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray"]),
  ...rows("text", "all", ["trim", "trimAll", "trimPrefix", "trimSuffix", "lower", "upper", "title", "replace"]),
  ...rows("text", "all", ["contains", "hasPrefix", "hasSuffix", "split", "splitList", "b64enc", "sha256sum"]),
  ...rows("list", "first", ["append", "prepend", "first", "last", "rest", "compact", "uniq", "without"]),
  ...rows("list", "all", ["concat"]),
  ...rows("map", "first", ["hasKey", "get", "set", "unset", "pick", "omit", "values"]),
  ...rows("map", "all", ["merge", "mergeOverwrite", "keys"]),
]);

/** sprig has a `mustX` beside many an `x`. They differ only in how they fail. */
export function withoutMust(name: string): string {
  return name.startsWith("must") ? name.charAt(4).toLowerCase() + name.slice(5) : name;
}

export function misuseIn(by: string, args: readonly Datum[]): Misuse | undefined {
  const name = withoutMust(by);
  const signature = SIGNATURES.get(name);
  if (!signature) return undefined;
  const { wanted, at } = signature;
  const bound = at === "first" ? 0 : args.length - 1;
  const index = args.findIndex(
    ({ kind }, own) => (at === "all" || own === bound) && kind !== wanted && kind !== "unknown" && kind !== "nil",
  );
  const datum = index < 0 ? undefined : args[index];
  if (datum) return { datum, by, wanted, index, isFatal: true };
  const item = args[1];
  const nests = (name === "append" || name === "prepend") && item?.kind === "list";
  return nests ? { datum: item, by, wanted: "map", index: 1, isFatal: false } : undefined;
}

/** An input was given to something that wants another kind of value. The rendering goes on, with an unknown. */
export interface ArgumentError extends Misuse {
  /** The action where it happened, and those that included that. */
  readonly actions: readonly Action[];
  /** The call, and the one piped into it. */
  readonly command?: Command;
  readonly before?: Command;
}
