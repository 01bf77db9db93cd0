// Documents in the block strings of an object: a pod template in a ConfigMap, a chart's values in a custom resource.
import { isString, type Field, type Value } from "../../base/value";
import { isLookAlike } from "../../catalog/kubernetes";
import type { CatalogSettings } from "../../catalog/settings";
import { embeddedSource } from "../../lang/yaml/embedded";
import { valuesIn } from "../../model/lists/by-name";
import { inDialect } from "../../model/lists/locate";
import { identityOf, sitesOfObject } from "../../model/objects/lists";
import type { Lists } from "../build";
import { matchingDocuments } from "./documents";
import { inspectUnfilled } from "./unfilled-template";

const LIST_KEY = /^[ -]*\w*([tT]olerations|[tT]aints):\s*(\[|#|$)/m;

/** Strings of these names reach Helm or kubectl as they are. Any other reader may convert scalars, as Go does. */
const VERBATIM = /^(values|manifest$)/i;

/** Only a string with such a name, or that starts like an object, has to parse. Another may be a script or prose. */
const SURELY_YAML = /^(values|manifest$)|\.ya?ml$|-template$/i;
const OBJECT = /^(---\s*)?(apiVersion|kind):/;

/** Each level parses the text again. */
const DEEPEST = 3;

/** A keyword test for block strings. */
export function mayHaveStrings(text: string): boolean {
  return /: +\|/.test(text);
}

export function inspectStrings(document: Value, settings: CatalogSettings, depth = 1): Lists[] {
  if (depth > DEEPEST || isLookAlike(identityOf(document).group ?? "")) return [];
  const lists: Lists[] = [];
  for (const value of valuesIn(document))
    for (const field of value.kind === "map" ? value.fields : []) lists.push(...inspectString(field, settings, depth));
  return lists;
}

function inspectString({ name, value }: Field, settings: CatalogSettings, depth: number): Lists[] {
  const mayHoldList = isString(value) ? LIST_KEY.test(value.text) : value.kind === "unknown";
  const source = mayHoldList && name !== "description" ? embeddedSource(value) : undefined;
  // Only a literal block can be edited line by line, and only if no template hides a line of it.
  if (!source?.change(0, source.text.length, "\n")) return [];
  const reader = { convertsScalars: !VERBATIM.test(name), unknownFieldFate: { is: "dropped-or-refused" } } as const;
  const inner: Lists[] = [];
  const own = matchingDocuments(source, (text) => LIST_KEY.test(text)).map((each) => {
    const { sites, skipped } = inspectUnfilled(each, (document) => {
      if (mayHaveStrings(each.text)) inner.push(...inspectStrings(document, settings, depth + 1));
      return sitesOfObject(document, settings).map((site) => inDialect(site, (dialect) => ({ ...dialect, ...reader })));
    });
    return { sites, skipped: SURELY_YAML.test(name) || OBJECT.test(each.text) ? skipped : [] };
  });
  return [...own, ...inner];
}
