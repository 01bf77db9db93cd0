// The part of taint-drift that is about the taints which a cloud adds to a pool.
import major from "semver/functions/major";
import { quote } from "../../base/display";
import type { DriftingPool } from "../../model/facts/managed-list";
import { unsafeFix, type Problem } from "../rule";
import { anyWay } from "../shared/wording";
import { exempting, exemptionFix, raiseFix, showProvider } from "./wording";

export function poolProblem({ at, cause, added, platform, provider, exemption, listing }: DriftingPool): Problem {
  const { taint, endsIn, canBeListed } = added;
  const reader = provider
    ? showProvider({ ...provider, version: String(major(provider.version)) }, provider.name)
    : "the provider";
  const outcome = added.onChange === "replace" ? "apply destroys and recreates the pool" : "plan tries to remove it";
  const ways = [
    ...(canBeListed ? ["list it with the pool's taints"] : []),
    ...(endsIn === undefined ? [] : [`use provider ${endsIn} or later`]),
    ...(exemption ? [exempting(exemption)] : []),
  ];
  return {
    at,
    message: `${platform} adds the taint ${quote(taint)} to ${added.pool}, and ${reader} reads it back, so every ${outcome}. ${anyWay(ways)}`,
    related: [
      { at: cause.span, message: `This setting makes ${platform} add the taint.` },
      ...(provider?.evidence ?? []),
    ],
    fixes: [
      unsafeFix(`List the taint that ${platform} adds`, listing),
      provider && endsIn !== undefined ? raiseFix(provider, endsIn, provider.name) : undefined,
      exemption && exemptionFix(exemption),
    ],
  };
}
