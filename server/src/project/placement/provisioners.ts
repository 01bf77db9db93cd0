// The files that bring Karpenter or a like tool. Its pools may be anywhere, and so may what installs it.
import { mentionsKarpenter, mentionsProvisioner, SETUP_FILE } from "../../catalog/pools/clusters";
import type { Provisioner } from "../../placement/clusters/completeness";
import { textOrEmpty } from "../keyword-index";
import type { Scope } from "../scope";

/** Among the `files` of a companion, else in the whole scope. */
export function provisionersIn(scope: Scope, files?: readonly string[]): Provisioner[] {
  const likely =
    files?.filter((file) => scope.keywords.passes(file, mentionsEither, scope)) ??
    scope.keywords.filter("provisioner-files", SETUP_FILE, () => mentionsEither, scope);
  return likely.flatMap((path) => scope.memoData(`provisioner:${path}`, () => provisionerAt(path, scope)));
}

function mentionsEither(text: string): boolean {
  return mentionsKarpenter(text) || mentionsProvisioner(text);
}

function provisionerAt(path: string, scope: Scope): Provisioner[] {
  const text = textOrEmpty(path, scope);
  return mentionsEither(text) ? [{ path, leaves: mentionsProvisioner(text) ? "open" : "karpenter" }] : [];
}
