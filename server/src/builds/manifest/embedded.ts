// Documents in the block strings of an object: a pod template in a ConfigMap, a chart's values in a custom resource.
import { isString, type Field, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { isLookAlike } from "../../catalog/kubernetes";
import type { CatalogSettings } from "../../catalog/settings";
import { embeddedSource } from "../../lang/yaml/embedded";
import { valuesIn } from "../../model/lists/by-name";
import { inDialect } from "../../model/lists/locate";
import { identityOf, sitesOfObject } from "../../model/objects/lists";
import type { Inspection } from "../build";
import { candidates } from "./documents";
import { inspectUnfilled } from "./unfilled";

const LIST_KEY = /^[ -]*\w*([tT]olerations|[tT]aints):\s*(\[|#|$)/m;

/** These are handed on as text. Any other reader may convert scalars, as Go does when it reads into a typed field. */
const VERBATIM = /^(values|manifest$)/i;

/** A string with another name and start may be a script or prose, so nothing is said if it does not parse. */
const SURELY_YAML = /^(values|manifest$)|\.ya?ml$|-template$/i;
const OBJECT = /^(---\s*)?(apiVersion|kind):/;

/** Each level parses the text again. */
const DEEPEST = 3;

/** Spares most documents the search. */
export function mayHaveStrings(text: string): boolean {
  return /: +\|/.test(text);
}

export function inspectStrings(document: Value, settings: CatalogSettings, depth = 1): Inspection[] {
  if (depth > DEEPEST || isLookAlike(identityOf(document).group ?? "")) return [];
  return valuesIn(document)
    .flatMap((value) => (value.kind === "map" ? value.fields : []))
    .flatMap((field) => inspectString(field, settings, depth));
}

function inspectString({ name, value }: Field, settings: CatalogSettings, depth: number): Inspection[] {
  const mayHoldList = isString(value) ? LIST_KEY.test(value.text) : value.kind === "unknown";
  const source = mayHoldList && name !== "description" ? embeddedSource(value) : undefined;
  // It has to be a literal block, which can be traced line by line, and have no line that a template hides.
  if (!source?.change(0, source.text.length, "\n")) return [];
  const adapt = (dialect: Dialect): Dialect => ({
    ...dialect,
    convertsScalars: !VERBATIM.test(name),
    unknownFieldFate: { is: "dropped-or-refused" },
  });
  const inner: Inspection[] = [];
  const own = candidates(source, (text) => LIST_KEY.test(text)).map((each) => {
    const { sites, skipped } = inspectUnfilled(each, (document) => {
      if (mayHaveStrings(each.text)) inner.push(...inspectStrings(document, settings, depth + 1));
      return sitesOfObject(document, settings).map((site) => inDialect(site, adapt));
    });
    return { sites, skipped: SURELY_YAML.test(name) || OBJECT.test(each.text) ? skipped : [] };
  });
  return [...own, ...inner];
}
