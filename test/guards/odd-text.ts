// Text that means something to a terminal, a renderer or a log, as keys, values, names and file names.
import { jsonString } from "../../server/src/base/display";
import { IS_WINDOWS } from "../support/folder";
import { lines } from "../support/manifests";

/** Each is short enough to be quoted whole, and has no slash, so that it can be a file's name. */
export const ODD_TEXTS = [
  "[a](command:b) ![c](1) \\[d\\\\](2) [[e]](3)",
  "**a** _b_ `c` ``d ~~e~~ $ f $ | www.example.com",
  '<img src="x" onerror="a()">&amp;<!-- \'',
  "\u001b[31m\u001b]8;;a\u0007\b\u007f",
  "\u009b31m\u0085\u202e\u2066\u200f\u2028",
  "a\n::error::b\r\n# c\r- d\n\n    e",
  "::error file=a,line=1::b",
  " ::warning::a ##[error]b",
  "100% %0A,a:b?c#d {0} }{",
];

/** As much of the text as a file's name can hold. */
export const oddName = (text: string) => (IS_WINDOWS ? text.replace(/[<>:"\\|?*]|[^ -\u{10FFFF}]/gu, "_") : text);

/** Any but a tab or the line feed that ends a line. */
export const CONTROL = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;

const inQuotes = jsonString;

export const oddPool = (text: string) =>
  lines(
    "apiVersion: karpenter.sh/v1",
    "kind: NodePool",
    `metadata: {name: ${inQuotes(text)}}`,
    "spec:",
    "  template:",
    "    metadata: {labels: {team: odd}}",
    "    spec:",
    "      taints:",
    "        - {key: plain, effect: NoSchedule}",
    "        - {key: plain, effect: NoSchedule}",
    `        - {key: ${inQuotes(text)}, value: ${inQuotes(text)}, effect: NoSchedule}`,
  );

/** As much of the text as a comment can hold stands there raw, where a snippet shows it. */
export const oddPod = (text: string) =>
  lines(
    "apiVersion: v1",
    "kind: Pod",
    `metadata: {name: ${inQuotes(text)}, namespace: ${inQuotes(text)}}`,
    "spec:",
    "  containers: [{image: app}]",
    "  tolerations:",
    "    - {key: plain, operator: Exists}",
    `    - {key: ${inQuotes(text)}, operator: Exists} # ${text.replace(/[\r\n]/g, "")}`,
    `    - {key: other, ${inQuotes(text)}: a, effect: ${inQuotes(text)}}`,
  );

export const ODD_FILES: Readonly<Record<string, string>> = Object.fromEntries(
  ODD_TEXTS.map((text) => [`${oddName(text)}.yaml`, `${oddPool(text)}---\n${oddPod(text)}`]),
);
