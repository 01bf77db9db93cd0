import { StepBudget } from "../../server/src/base/limits";
import { fileSource } from "../../server/src/base/source";
import { Relevance } from "../../server/src/lang/helm/analysis/relevance";
import { mapDatum } from "../../server/src/lang/helm/evaluate/datum";
import { render } from "../../server/src/lang/helm/evaluate/evaluator";
import { parseTemplate } from "../../server/src/lang/helm/syntax/parser";
import { MergedValue } from "../../server/src/lang/helm/values/merged";
import { ReadTrace } from "../../server/src/lang/helm/values/read-trace";
import { mergeValues } from "../../server/src/lang/helm/values/values";
import { readDocument } from "../../server/src/lang/yaml/reader";

/** What cannot be computed shows as "?". */
export function evaluate(template: string, ...values: readonly string[]) {
  const { body, defines } = parseTemplate(fileSource("t", template));
  const findDefine = (name: string) => defines.get(name);
  const layers = values.map((text) => ({ written: readDocument(fileSource("v", text), { keepPlaceholders: true }) }));
  const root = mapDatum([["Values", mergeValues(new MergedValue(layers, []), new ReadTrace(), [])]]);
  const job = {
    body,
    root,
    at: { file: "t", start: 0, end: 0 },
    guesses: [],
    thorough: true,
    budget: new StepBudget("template"),
  };
  const { text } = render(
    { findDefine, relevance: new Relevance(() => false, findDefine), kubernetesVersion: "v1.34.0" },
    job,
  );
  return text.map((piece) => (piece.of?.kind === "unknown" ? "?" : piece.text)).join("");
}
