import type { Member } from "../../placement/workload";
import { membersOfObject } from "../kubernetes/members";
import { manifestsOf } from "./manifests/manifest";
import type { Plan } from "./plan";
import { poolMembers } from "./pools/members";

/** One for each way in which a plan makes pools, workloads or grants. */
export const MEMBER_SOURCES: readonly ((plan: Plan) => Iterable<Member>)[] = [poolMembers, manifestMembers];

function manifestMembers(plan: Plan): Member[] {
  return manifestsOf(plan).flatMap(({ object }) => membersOfObject(object, plan.project.settings));
}
