import { join } from "node:path";
import { showTaint, type Pool } from "../../server/src/model/pools/pool";
import { Project, ROOT, type Files } from "./project";

/** Its name, labels and taints. A "?" is what may come from elsewhere, and a "~" marks a startup taint. */
function summary({ name = "-", labels, taints, taintGaps }: Pool) {
  const labelled = labels.known.map(
    ({ key, operator, values }) => `${key}=${typeof operator === "string" ? values.join("|") : "…"}`,
  );
  const tainted = taints.map((taint) => (taint.isStartup ? "~" : "") + showTaint(taint));
  return [
    name,
    "/",
    ...labelled,
    ...(labels.gaps.length > 0 ? ["?"] : []),
    "/",
    ...tainted,
    ...(taintGaps.length > 0 ? ["?"] : []),
  ].join(" ");
}

export async function poolsOf(files: Files) {
  const { workspace } = await Project.open(files);
  return (await workspace.placements.clusterAround(join(ROOT, Object.keys(files)[0] ?? ""))).pools.map(summary);
}
