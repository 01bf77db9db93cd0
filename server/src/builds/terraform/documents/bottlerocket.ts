// The `node-taints` table in the TOML settings that a Bottlerocket machine gets as its user data.
import { stringOf } from "../../../base/pieces";
import type { Value } from "../../../base/value";
import { BOTTLEROCKET_TAINTS, MACHINE_TYPES } from "../../../catalog/terraform/documents";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { textOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import { listSite } from "../../../model/lists/list-site";
import type { Site } from "../../../model/site";
import { argumentOf, evaluateOnce, isLive, liveResources, textsIn, type LiveInstance } from "../arguments";
import type { Plan, PlannedObject } from "../plan";

const TABLE = "node-taints";

/** The EKS module puts its extra settings below `[settings.kubernetes]`, so the table may have no such prefix. */
const SETTING = /^[ \t]*(\[[ \t]*)?(settings\.)?(kubernetes\.)?["']?node-taints["']?[ \t]*[\].=]/m;

/** Those in a remote module's arguments are found with its other documents. */
export function readBottlerocketSettings(plan: Plan): PlannedObject[] {
  const objectOf = (resource: LiveInstance, texts: () => (Value | undefined)[]): PlannedObject => ({
    resource,
    sites: () => texts().flatMap((text) => bottlerocketSites(text, resource.scope)),
  });
  // A local module may take them through more than we can compute.
  const isLocal = (block: Block): boolean => localSourceOf(block) !== undefined && textOf(block).includes(TABLE);
  const textsGivenTo = ({ block, scope }: LiveInstance): Value[] =>
    block.items.flatMap((item) =>
      item.kind === "attribute" && textOf(item).includes(TABLE) ? textsIn(evaluateOnce(item.value, scope)) : [],
    );
  return [
    ...[...plan.instances("module", isLocal)].filter(isLive).map((call) => objectOf(call, () => textsGivenTo(call))),
    ...liveResources(plan, MACHINE_TYPES).map((machine) =>
      objectOf(machine, () => ["user_data", "user_data_base64"].map((name) => argumentOf(machine, name))),
    ),
  ];
}

/** The table is known by its name alone, in whatever string it is. */
export function bottlerocketSites(given: Value | undefined, { reader }: HclScope): Site[] {
  const text = given && withoutBase64(given);
  const table = text && SETTING.test(stringOf(piecesOf(text))) ? reader.table(text, TABLE) : undefined;
  return table ? [listSite(undefined, table, BOTTLEROCKET_TAINTS, "Bottlerocket's settings")] : [];
}
