// What the names around a text say it is: `taint_key` says a key, and `nodeSelector` something else.

/** `some key` is named a key, with nothing to say of what. */
export type Meaning = "key" | "some key" | "other";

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
 * The names go from the innermost outwards, and the first that tells decides. `isCarrier` says whether a key is read
 * from a variable or field of that name.
 */
export function meaningOf(names: readonly string[], isCarrier: (name: string) => boolean): Meaning | undefined {
  const own = wordsOf(names[0] ?? "");
  for (const [depth, name] of names.entries()) {
    const words = wordsOf(name);
    if (PROSE_FIELD.test(words)) return "other";
    if (LIST_WORD.test(words) || isCarrier(name))
      return BESIDE_KEY.test(own) && !isCarrier(names[0] ?? "") ? "other" : "key";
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
