import { BOTTLEROCKET_TAINTS, MACHINE_TYPES } from "../../../catalog/terraform-documents";
import type { Site } from "../../../scheduling/site";
import { tableSite } from "../../../scheduling/taint-table";
import { withoutBase64 } from "../../../terraform/evaluate/encoding-functions";
import type { Scope } from "../../../terraform/evaluate/scope";
import { piecesOf } from "../../../terraform/text/pieces";
import { stringOf } from "../../../values/pieces";
import type { Value } from "../../../values/value";
import type { Plan } from "../plan";
import { argumentOf, liveResources } from "./arguments";

const TABLE = "node-taints";

/** The EKS module puts its extra settings below `[settings.kubernetes]`, so the table may have no such prefix. */
const SETTING = /^[ \t]*(\[[ \t]*)?(settings\.)?(kubernetes\.)?["']?node-taints["']?[ \t]*[\].=]/m;

export function* userDataSites(plan: Plan): Iterable<Site> {
  for (const machine of liveResources(plan, MACHINE_TYPES)) {
    for (const name of ["user_data", "user_data_base64"])
      yield* bottlerocketSites(argumentOf(machine, name), machine.scope);
  }
}

/** The table is known by its name alone, in whatever string it is. */
export function bottlerocketSites(given: Value | undefined, { reading }: Scope): Site[] {
  const text = given && withoutBase64(given);
  const table = text && SETTING.test(stringOf(piecesOf(text))) ? reading.table(text, TABLE) : undefined;
  return table ? [tableSite(table, BOTTLEROCKET_TAINTS, "Bottlerocket's settings")] : [];
}
