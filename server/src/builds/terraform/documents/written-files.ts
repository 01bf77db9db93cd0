// Documents that Terraform only writes to a file or a git repository, from which another tool applies them.
import { stringAt } from "../../../base/value";
import { FILE_WRITERS } from "../../../catalog/terraform/documents";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import { sitesOfObject } from "../../../model/objects/lists";
import type { Site } from "../../../model/site";
import { argumentOf, possibleResources } from "../arguments";
import type { Plan } from "../plan";
import { delivered } from "./delivery";
import { embeddedSites } from "./kubectl-manifest";
import { textMentionsList } from "./unseen-charts";

export function* writtenFileSites(plan: Plan): Iterable<Site> {
  for (const resource of possibleResources(plan, FILE_WRITERS)) {
    const content = argumentOf(resource, "content");
    if (!content || !textMentionsList(content)) continue;
    if (labelOf(resource.block) === "local_sensitive_file") resource.scope.sensitive.mark(content);
    // A file with no kind may be for any program.
    const documents = resource.scope.reader.documents(content, { isTentative: true }) ?? [];
    const objects = documents.filter((document) => stringAt(document, "kind") !== undefined);
    for (const object of objects) {
      yield* sitesOfObject(object, plan.project.settings).map((site) => delivered(site));
      yield* embeddedSites({ ...resource, object });
    }
  }
}
