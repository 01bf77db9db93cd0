import { map } from "../../server/src/helm/datum";
import { render } from "../../server/src/helm/evaluator";
import { Focus } from "../../server/src/helm/focus";
import { Merged } from "../../server/src/helm/merged";
import { parseTemplate } from "../../server/src/helm/parser";
import { Trace } from "../../server/src/helm/trace";
import { mergeValues } from "../../server/src/helm/values";
import { StepBudget } from "../../server/src/values/budget";
import { fileSource } from "../../server/src/values/source";
import { readDocument } from "../../server/src/yaml/reader";

/** What cannot be computed shows as "?". */
export function evaluate(template: string, ...values: readonly string[]) {
  const { body, defines } = parseTemplate(fileSource("t", template));
  const findDefine = (name: string) => defines.get(name);
  const layers = values.map((text) => ({ written: readDocument(fileSource("v", text), { keepPlaceholders: true }) }));
  const root = map([["Values", mergeValues(new Merged(layers, []), new Trace(), [])]]);
  const job = {
    body,
    root,
    at: { file: "t", start: 0, end: 0 },
    guesses: [],
    thorough: true,
    budget: new StepBudget("the template takes"),
  };
  const { text } = render({ findDefine, focus: new Focus(() => false, findDefine), kubernetesVersion: "v1.34.0" }, job);
  return text.map((piece) => (piece.of?.kind === "unknown" ? "?" : piece.text)).join("");
}
