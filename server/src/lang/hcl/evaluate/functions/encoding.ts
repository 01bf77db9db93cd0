import { toBase64 } from "@exodus/bytes/base64.js";
import { stringOf } from "../../../../base/pieces";
import { isNull, isString, type Value } from "../../../../base/value";
import { encode } from "../../text/encode";
import { piecesOf, withPieces } from "../../text/pieces";
import { text, undecided, unlessUndecided, type BuiltIn, type CallSite } from "../arguments";
import { isPlaceholder } from "../placeholders";
import { STRING } from "../type-of";
import { convert } from "../types";
import { list, refuse, string, unknown } from "../values";
import { asDecoded } from "./decoded";

/** A string in Base64, which is still what it stands for to whoever decodes it. */
interface Base64 {
  readonly decoded: Value;
}

/** Terraform has its own reading of a tag, and takes a closing `---` for a second document. */
const UNLIKE_KUBERNETES = /(^ *|[-:,] |[[{])![!a-z]|\n---\s*$(?![^])/im;

export const ENCODING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  yamlencode: encoder("yaml"),
  jsonencode: encoder("json"),
  "provider::kubernetes::manifest_encode"([value], site) {
    const { pieces } = encode(value ?? refuse(), "yaml", site.origin.span, (length) => site.reserve(1, length));
    return value?.kind === "map" ? withPieces(unknown(site.origin), pieces) : undecided();
  },

  yamldecode([subject], site) {
    const document = onlyDocument(subject, site);
    return UNLIKE_KUBERNETES.test(stringOf(piecesOf(subject ?? refuse()))) ? undecided() : asDecoded(document, "yaml");
  },
  jsondecode([subject], site) {
    const [document, json] = [onlyDocument(subject, site), stringOf(piecesOf(subject ?? refuse()))];
    try {
      JSON.parse(json);
    } catch {
      if (!subject || !isString(subject) || isPlaceholder(subject)) return undecided();
      site.noteInvalidJson(subject);
      return refuse();
    }
    // We read it as YAML, to which this key says to merge.
    return json.includes('"<<"') ? undecided() : asDecoded(document, "json");
  },
  "provider::kubernetes::manifest_decode": ([subject], site) => asDecoded(onlyDocument(subject, site), "yaml"),
  "provider::kubernetes::manifest_decode_multi": ([subject], site) =>
    list(
      (site.documents(subject ?? refuse()) ?? undecided()).map((document) => asDecoded(document, "yaml")),
      site.origin,
    ),

  base64encode([decoded], { origin, reserve }) {
    const plain = unlessUndecided(() => text(decoded));
    reserve(1, plain?.length);
    const result = plain === undefined ? unknown(origin) : string(toBase64(new TextEncoder().encode(plain)), origin);
    const encoded: Value & Base64 = { ...result, decoded: decoded ?? refuse() };
    return encoded;
  },
  base64decode: ([subject]) => (subject && isBase64(subject) ? convert(subject.decoded, STRING) : undecided()),
};

/** What a value stands for, if it is in Base64. */
export function withoutBase64(value: Value): Value {
  return isBase64(value) ? value.decoded : value;
}

function isBase64(value: Value): value is Value & Base64 {
  return "decoded" in value;
}

function encoder(format: "yaml" | "json"): BuiltIn {
  return ([value], { origin, reserve }) => {
    const { pieces, isExact } = encode(value ?? refuse(), format, origin.span, (length) => reserve(1, length));
    return withPieces(isExact ? string(stringOf(pieces), origin) : unknown(origin), pieces);
  };
}

/** Terraform refuses no document, and several, but we cannot be sure of their number. */
function onlyDocument(subject: Value | undefined, site: CallSite): Value {
  if (!subject || isNull(subject) || subject.kind === "list" || subject.kind === "map") return refuse();
  const [document, ...others] = site.documents(subject) ?? [];
  return document && others.length === 0 ? document : undecided();
}
