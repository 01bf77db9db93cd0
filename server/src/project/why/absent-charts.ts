// The releases whose charts are not on disk. Unless their values have tolerations, no workload stands for their pods.
import { basename } from "node:path";
import { uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { valueAt } from "../../base/value";
import type { AbsentRelease } from "../../builds/build";
import {
  askedByHelmfile,
  askedByObject,
  objectsInManifest,
  READ_FILE,
  type Asked,
} from "../../builds/gitops/deployers";
import { releaseNameOf } from "../../builds/gitops/flux/release";
import type { Printed } from "../../builds/gitops/request";
import { namesDeployer } from "../../catalog/keywords";
import { HELM_RELEASE } from "../../catalog/terraform/documents";
import { isTerraformOrTerragruntFile } from "../../lang/hcl/modules/module";
import { headerOf, workloadsMentioned } from "../../model/objects/cluster-objects";
import { identityOf } from "../../model/objects/lists";
import type { Workload } from "../../model/workloads/workload";
import { findBuilds, loadParsers } from "../find-builds";
import { textOrEmpty } from "../keyword-index";
import type { Scope } from "../scope";

/** One stand-in for the pods of each release that these files install, if its name may be the start of `name`. */
export async function absentChartsIn(files: readonly string[], name: string, scope: Scope): Promise<Workload[]> {
  const [word = ""] = name.split("-");
  const likely = files.filter((file) => isReadable(basename(file)) && textOrEmpty(file, scope).includes(word));
  const terraform = likely.filter((file) => textOrEmpty(file, scope).includes(`"${HELM_RELEASE}"`));
  await loadParsers(terraform, () => scope);
  const roots = terraform.flatMap((file) => orUndefined(() => findBuilds(file, scope)?.builds) ?? []);
  const planned = uniqueBy(roots, ({ id }) => id)
    .flatMap((build) => orUndefined(() => build.evaluate({ edited: [] }).objects) ?? [])
    .flatMap(({ absentRelease }) => absentRelease ?? []);
  return [...likely.flatMap((file) => deployedBy(file, scope)), ...planned].flatMap(({ chartAt, ...header }) =>
    workloadsMentioned("workload", { ...header, gap: { reason: "absent-chart", at: chartAt ?? header.at } }),
  );
}

function isReadable(name: string): boolean {
  return READ_FILE.test(name) || isTerraformOrTerragruntFile(name);
}

function deployedBy(file: string, scope: Scope): AbsentRelease[] {
  if (!READ_FILE.test(basename(file)) || !namesDeployer(textOrEmpty(file, scope))) return [];
  const objects = objectsInManifest(file, namesDeployer, scope);
  return [...askedByHelmfile(file, scope).flatMap(releasesOf), ...objects.flatMap((each) => releasesBy(each, scope))];
}

/** A HelmRelease makes no request if its chart is remote and its values are inline. */
function releasesBy(object: Printed, scope: Scope): AbsentRelease[] {
  const [asked, { value }] = [askedByObject(object, scope), object];
  if (asked.length > 0 || identityOf(value).kind !== "HelmRelease") return asked.flatMap(releasesOf);
  const header = headerOf(value, "HelmRelease");
  const chart = valueAt(value, "spec", "chart", "spec", "chart") ?? valueAt(value, "spec", "chartRef");
  const names = new Set([releaseNameOf(value), header.name]);
  return chart ? [...names].map((name) => ({ ...header, name, chartAt: chart.origin.span })) : [];
}

/** A chart may name its pods after the release, and a user may ask for the deployer. */
function releasesOf({ request, at }: Asked): AbsentRelease[] {
  if (request.kind !== "chart" || request.folder !== undefined || request.isDisabled) return [];
  const { resourceKind, releaseName, name, chartAt } = request;
  return [...new Set([releaseName, name])].map((each) => ({ resourceKind, name: each, at, chartAt }));
}
