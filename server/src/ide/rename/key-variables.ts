// The variables and fields that keys are read from, such as `pool` after `key = var.pool`. Only one of their values is
// evaluated, and any other may be a key too. They are followed by name, through the plain text of any language.
import { dirname } from "node:path";
import { getOrSet } from "../../base/collections";
import { CONFIGURATION_FILE } from "../../lang/hcl/modules/module";
import { isHclFile } from "../outline";

/** Where something is given a value. */
interface KeyAssignment {
  readonly file: string;
  /** The first line of the Terraform block that it lies in, if any. */
  readonly block: string;
}

/** A line that reads variables. */
interface ReadingLine extends KeyAssignment {
  /** What it assigns to, and then what that lies in. */
  readonly names: readonly string[];
  readonly isAboutList: boolean;
  readonly reads: readonly Variable[];
}

interface Variable {
  readonly name: string;
  /** Where it can get a value: one of the three below, a module's folder, or one script. */
  readonly setIn: string;
}

const ANYWHERE = "anywhere";
/** All but Terraform's configuration: variable files, values, scripts. */
const INPUT_FILES = "input files";
/** The arguments and outputs of any module. */
const BETWEEN_MODULES = "between modules";

const LONGEST_LINE = 1000;
const COMMENT = /^\s*(#|\/\/)/;
const ASSIGNED =
  /^[\s-]*(?:(?:export|local|readonly|dynamic|variable|output) +)?["']?([\w./-]+)["']?\s*(?:[:?]?=(?!=)|:|\{)/;
const TEMPLATE_FILE = /\.(tf|tofu|tftpl|tpl|tmpl)$/;

/** Conditions, indexes and an entry's other fields. What they read chooses a key or goes with one, but is none. */
const NOT_THE_KEY = [
  /\{\{-?\s*(else )?(if|with) .*?\}\}/g,
  /[\w.$]+\s*[=!]=|[\w.]+\s*\?\s/g,
  /(?<=\w)\[[^\]]*\]/g,
  /\b(value|effect|operator)"?\s*[:=]\s[^,]*(?=,|\}\s*\]?,?\s*$)/g,
];
const ACTION = /\{\{.*?\}\}/g;
/** The last name of `var.pools.key` or `.Values.pool`, or the only one of `{{ pool }}`. */
const FIELD = /(?:\.|\{\{-?\s*)([A-Za-z_][\w-]*)(?![\w.(/-])/g;
const VARIABLE = /\$[{(]?([A-Za-z_]\w*)(?![\w.(])/g;
const ELEMENT = /\beach\.(key|value)(?![\w.])/;

export class KeyVariables {
  private readonly places = new Map<string, Set<string>>();

  constructor(texts: ReadonlyMap<string, string>) {
    let unused = [...texts].flatMap(([file, text]) => readingsIn(file, text));
    for (let before = Infinity; unused.length < before;) {
      before = unused.length;
      unused = unused.filter((reading) => {
        if (!this.leadsToKey(reading)) return true;
        for (const { name, setIn } of reading.reads) getOrSet(this.places, name, () => new Set()).add(setIn);
        return false;
      });
    }
  }

  has(name: string, { file, block }: KeyAssignment): boolean {
    const places = this.places.get(name);
    if (!places) return false;
    if (places.has(ANYWHERE) || places.has(file)) return true;
    // Every manifest has a `name`.
    if (!isConfiguration(file)) return places.has(INPUT_FILES) && (name !== "name" || isHclFile(file));
    return places.has(dirname(file)) || (places.has(BETWEEN_MODULES) && /^(module|output) /.test(block));
  }

  private leadsToKey(reading: ReadingLine): boolean {
    // In a manifest, the outer names are Kubernetes' own, and a variable may be called the same.
    const defined = isHclFile(reading.file) ? reading.names : reading.names.slice(0, 1);
    const meaning = classifyNames(reading.names, (name) => defined.includes(name) && this.has(name, reading));
    // Much else is named a key, so that counts only for a module, whose code may be out of sight.
    if (meaning === "some key") return reading.block.startsWith("module ");
    return meaning === undefined ? reading.isAboutList : meaning === "key";
  }
}

function isConfiguration(file: string): boolean {
  return isHclFile(file) && CONFIGURATION_FILE.test(file);
}

/** Indentation tells what lies in what. */
function readingsIn(file: string, text: string): ReadingLine[] {
  const open: { indentation: number; name: string; hasValue: boolean }[] = [];
  let [block, repeatedOver]: [string, Variable[]] = ["", []];
  return text.split(/(?<!\\\r?)\n/).flatMap((line) => {
    const indentation = line.search(/[^\s-]/);
    if (indentation < 0 || line.length > LONGEST_LINE || COMMENT.test(line)) return [];
    if (indentation === 0 && isHclFile(file)) block = line;
    // A template's actions stand at any depth, but belong to no name that has its value already.
    const isAction = line.trimStart().startsWith("{{");
    open.length = open.findLastIndex((outer) => (isAction ? !outer.hasValue : outer.indentation < indentation)) + 1;
    const name = ASSIGNED.exec(line)?.[1];
    if (name !== undefined) open.push({ indentation, name, hasValue: /:\s+[^\s|>#]/.test(line) });
    const reads = [...readsOf(line, file), ...(ELEMENT.test(line) ? repeatedOver : [])];
    if (name === "for_each") repeatedOver = reads;
    if (reads.length === 0) return [];
    const isAboutList = EFFECT.test(line) || (!isHclFile(file) && LIST_WORD.test(line));
    return { file, block, names: open.map((each) => each.name).reverse(), isAboutList, reads };
  });
}

function readsOf(line: string, file: string): Variable[] {
  const text = NOT_THE_KEY.reduce((rest, pattern) => rest.replace(pattern, ""), line);
  const code = isHclFile(file) ? text : (text.match(ACTION)?.join(" ") ?? "");
  const places = isHclFile(file) ? [dirname(file), BETWEEN_MODULES, INPUT_FILES] : [INPUT_FILES];
  const fields = [...code.matchAll(FIELD)].flatMap(([, name = ""]) => places.map((setIn) => ({ name, setIn })));
  // A script's variables in lower case are its own. A template's come from elsewhere.
  const variables = [...text.matchAll(VARIABLE)].map(([whole, name = ""]) => {
    const isShared = /^[A-Z\d_]+$/.test(name) || (whole.startsWith("${") && TEMPLATE_FILE.test(file));
    return { name, setIn: isShared ? ANYWHERE : file };
  });
  // Every entry has these two, so they say nothing.
  return [...fields, ...variables].filter(({ name }) => name !== "key" && name !== "value");
}

/**
 * What the names around a text say it is: `taint_key` says a key, and `nodeSelector` something else.
 * `some key` is a field called `key`, with nothing to say whose key it is.
 */
type NameKind = "key" | "some key" | "other" | undefined;

/** Not as in "certainty", nor in a Service's `tolerate-unready-endpoints`. */
export const LIST_WORD = /(?<!cer)taint|tolerat(?!e.unready)/i;
export const EFFECT = /:(Prefer_?)?No_?(Schedule|Execute)\b/i;

/** All that lies below these is something else. */
const OTHER_SECTION =
  /label|selector|affinity|annotation|topology|secret|resource|(^| )(l|tags?|terms|expressions|requirements|limits|requests|capacity|allocatable)( |$)/;

/** What is given directly to one of these is something else. */
const OTHER_FIELD =
  /(^| )(n|id|source|(name|namespace|pool|nodepool|group|nodegroup|type|class|image|role|lifecycle|priority)s?)$/;

const PROSE_FIELD = /(^| )(description|message|msg|summary|title|help|usage|comment|note|doc)s?$/;
const BESIDE_KEY = /(^| )(value|effect|operator|seconds)s?$/;
const KEY_FIELD = /(^| )keys?$/;

/**
 * The names go from the innermost outwards, and the first that tells decides. `isKeyVariable` says whether a key is read
 * from a variable or field of that name.
 */
export function classifyNames(names: readonly string[], isKeyVariable: (name: string) => boolean): NameKind {
  const own = wordsOf(names[0] ?? "");
  for (const [depth, name] of names.entries()) {
    const words = wordsOf(name);
    if (PROSE_FIELD.test(words)) return "other";
    if (LIST_WORD.test(words) || isKeyVariable(name))
      return BESIDE_KEY.test(own) && !isKeyVariable(names[0] ?? "") ? "other" : "key";
    if (OTHER_SECTION.test(words) || (depth === 0 && OTHER_FIELD.test(words))) return "other";
  }
  // Labels and selectors have a `key` too, so that counts last.
  return KEY_FIELD.test(own) ? "some key" : undefined;
}

/** "node selector", from `nodeSelector`, `NODE_SELECTOR` or `--node-selector`. */
function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-zA-Z]+/g, " ")
    .trim()
    .toLowerCase();
}
