// Words and fixes that the findings about drift share.
import type { Exemption, ProviderInForce } from "../../model/facts/managed-list";
import { unsafeFix, type Fix } from "../rule";
import { capital } from "../shared/wording";

const BASES: Readonly<Record<ProviderInForce["basis"], string>> = {
  setting: "from the providerVersions setting",
  lock: "from the lock file",
  constraints: "the newest that the constraints allow",
  newest: "the newest, as no version is set",
};

export const FAILS_INCONSISTENT = "every apply fails with an inconsistent result";

export function showProvider({ version, basis }: ProviderInForce, name = "Kubernetes"): string {
  return `${name} provider ${version} (${BASES[basis]})`;
}

export function raiseFix({ basis, raise }: ProviderInForce, floor: string, name = "Kubernetes"): Fix | undefined {
  const renewal = basis === "lock" ? " (then run terraform init -upgrade)" : "";
  return unsafeFix(`Require ${name} provider ${floor}${renewal}`, raise(floor));
}

export function exempting({ address, setting }: Exemption): string {
  return `add ${address} to ${setting}`;
}

export function exemptionFix(exemption: Exemption): Fix | undefined {
  return unsafeFix(capital(exempting(exemption)), exemption.add());
}
