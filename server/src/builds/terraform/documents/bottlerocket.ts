import { stringOf } from "../../../base/pieces";
import type { Value } from "../../../base/value";
import { BOTTLEROCKET_TAINTS, MACHINE_TYPES } from "../../../catalog/terraform/documents";
import { evaluate } from "../../../lang/hcl/evaluate/evaluate";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import { listSite } from "../../../model/lists/locate";
import type { Site } from "../../../model/site";
import { argumentOf, isLive, liveResources, textsIn } from "../arguments";
import type { Plan } from "../plan";

const TABLE = "node-taints";

/** The EKS module puts its extra settings below `[settings.kubernetes]`, so the table may have no such prefix. */
const SETTING = /^[ \t]*(\[[ \t]*)?(settings\.)?(kubernetes\.)?["']?node-taints["']?[ \t]*[\].=]/m;

/** Those in a remote module's arguments are found with its other documents. */
export function* userDataSites(plan: Plan): Iterable<Site> {
  // A local module may take them through more than we can compute.
  const isLocal = (block: Block): boolean => localSourceOf(block) !== undefined && textOf(block).includes(TABLE);
  for (const { block, scope } of [...plan.instances("module", isLocal)].filter(isLive)) {
    const given = block.items.flatMap((item) =>
      item.kind === "attribute" && textOf(item).includes(TABLE) ? textsIn(evaluate(item.value, scope)) : [],
    );
    yield* given.flatMap((text) => bottlerocketSites(text, scope));
  }
  for (const machine of liveResources(plan, MACHINE_TYPES)) {
    for (const name of ["user_data", "user_data_base64"])
      yield* bottlerocketSites(argumentOf(machine, name), machine.scope);
  }
}

/** The table is known by its name alone, in whatever string it is. */
export function bottlerocketSites(given: Value | undefined, { reader: reading }: HclScope): Site[] {
  const text = given && withoutBase64(given);
  const table = text && SETTING.test(stringOf(piecesOf(text))) ? reading.table(text, TABLE) : undefined;
  return table ? [listSite(undefined, table, BOTTLEROCKET_TAINTS, "Bottlerocket's settings")] : [];
}
