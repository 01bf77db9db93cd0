import { posix } from "node:path";
import picomatch from "picomatch/posix";
import type { Value } from "../../../../base/value";
import { withPieces } from "../../text/pieces";
import { toSet } from "../collections";
import { isPlaceholder } from "../placeholders";
import { STRINGS, typed } from "../types";
import { boolean, invalid, list, string, undecided, unknown } from "../values";
import { text, type BuiltIn, type CallSite } from "./arguments";

/** Terraform's patterns have `*`, `**`, `?`, `{a,b}` and `[a-z]`, and no more. */
const GLOB = { dot: true, noextglob: true, nonegate: true };
const WILDCARD = /[*?{[]/;

// A file that is missing may yet be generated, or be left out of the checkout. So it is unknown, and not refused.
export const FILE_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  file: ([path], site) => contentOf(path, site),
  filebase64: ([path], site) => ({ ...unknown(site.origin), decoded: contentOf(path, site) }),
  fileexists: ([path], { origin, files }) => boolean(files.read(pathOf(path)) && true, origin),

  templatefile: ([path, variables], { files, render }) =>
    render(files.template(pathOf(path)) ?? undecided(), variables ?? invalid()),

  fileset([path, pattern], { origin, files, reserve }) {
    const glob = posix.normalize(text(pattern));
    // Each further star can make the matcher try every split of a name again.
    if (glob.includes("\\") || (glob.match(/\*+/g) ?? []).length > 4) return undecided();
    const steps = glob.split("/");
    const firstWildcard = steps.findIndex((step) => WILDCARD.test(step));
    const fixed = steps.slice(0, Math.max(0, firstWildcard));
    const rest = steps.slice(fixed.length).join("/");
    const depth = /\*\*|\{.*\/.*\}/.test(rest) ? Infinity : steps.length - fixed.length;
    const names = files.below(posix.join(pathOf(path), ...fixed), depth) ?? undecided();
    reserve(names.length);
    // The matcher would read these as in a regular expression.
    const isMatch = picomatch(rest.replace(/[()|]/g, "\\$&"), GLOB);
    const found = names.filter((name) => isMatch(name)).map((name) => string(posix.join(...fixed, name), origin));
    return toSet(typed(list(found, origin), STRINGS));
  },
};

function pathOf(value: Value | undefined): string {
  return value && isPlaceholder(value) ? undecided() : text(value);
}

function contentOf(path: Value | undefined, { origin, reserve, files }: CallSite): Value {
  const source = files.read(pathOf(path)) ?? undecided();
  reserve(1, source.text.length);
  const at = source.locate(0, source.text.length);
  return withPieces(string(source.text, origin), [{ text: source.text, at, written: { source, offset: 0 } }]);
}
