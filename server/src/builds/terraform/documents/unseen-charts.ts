// Values for a chart that is not on disk, which are judged by their shape.
import { stringOf } from "../../../base/pieces";
import type { Value } from "../../../base/value";
import { mentionsList } from "../../../catalog/keywords";
import { SETTINGS_ARGUMENTS } from "../../../catalog/terraform/documents";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import { locateByShape } from "../../../model/lists/locate";
import type { Site } from "../../../model/site";
import { argumentOf, possibleResources } from "../arguments";
import type { Plan } from "../plan";
import { delivered } from "./delivery";

export function* addOnSites(plan: Plan): Iterable<Site> {
  for (const addOn of possibleResources(plan, Object.keys(SETTINGS_ARGUMENTS))) {
    const type = labelOf(addOn.block);
    yield* valuesSites(argumentOf(addOn, SETTINGS_ARGUMENTS[type] ?? ""), type, addOn.scope);
  }
}

export function valuesSites(text: Value | undefined, resourceKind: string, { reader: reading }: HclScope): Site[] {
  const documents = text && textMentionsList(text) ? reading.documents(text) : undefined;
  return (documents ?? []).flatMap((document) => locateByShape(document, resourceKind)).map((site) => delivered(site));
}

/** Spares most strings a parse. */
export function textMentionsList(text: Value): boolean {
  return mentionsList(stringOf(piecesOf(text)));
}
