import compare from "semver/functions/compare";
import valid from "semver/functions/valid";
import { combine, type Patch } from "../../base/edit";
import { NotChecked } from "../../base/limits";
import type { Provider } from "../../catalog/terraform/providers";
import type { TerraformResource } from "../../catalog/terraform/resources";
import { NodeSyntax } from "../../lang/hcl/edit/syntax";
import {
  allows,
  constraintsOn,
  lockedVersionOf,
  parseConstraint,
  raiseConstraint,
  type Clause,
} from "../../lang/hcl/modules/versions";
import type { Expression } from "../../lang/hcl/syntax/ast";
import { spanOf, stringLiteralOf } from "../../lang/hcl/syntax/walk";
import type { ProviderInForce } from "../../model/facts/drift";
import { trailStep } from "../../model/trail";
import type { ModuleFiles, ParsedFile } from "./files/module-files";

interface Constraint {
  readonly written: Expression;
  readonly clauses: readonly Clause[];
}

/**
 * The provider versions of one root module. A constraint that we cannot see, as in a module not yet downloaded, can only lower
 * the version, and no older version drifts less. So it can hide a drift, but never make one up.
 */
export class ProviderVersions {
  private readonly known = new Map<string, ProviderInForce | undefined>();

  constructor(
    /** The root first, and those that cannot be edited last. */
    private readonly files: readonly ModuleFiles[],
    private readonly lock: ParsedFile,
    private readonly settings: Readonly<Record<string, string>>,
  ) {}

  /** For a resource of this type, which older releases may lack. Undefined if none fits, or an unreadable file may decide. */
  inForce({ provider, types }: TerraformResource, type: string): ProviderInForce | undefined {
    return this.of(provider, types[type]);
  }

  of(provider: Provider, oldest = "0.0.0"): ProviderInForce | undefined {
    const key = `${provider.address} ${oldest}`;
    if (!this.known.has(key)) this.known.set(key, this.choose(provider, oldest));
    return this.known.get(key);
  }

  private choose({ name, address, releases }: Provider, oldest: string): ProviderInForce | undefined {
    const set = valid(this.settings[name]);
    if (set) return { version: set, basis: "setting", evidence: [], alsoAllowed: [], raise: () => undefined };

    const { files, lock } = this;
    if (lock instanceof NotChecked || files.some(({ hidesProviders }) => hidesProviders)) return undefined;
    const constraints = files
      .flatMap(({ module }) => (module ? constraintsOn(address, module) : []))
      .flatMap((written) => {
        const clauses = parseConstraint(stringLiteralOf(written) ?? "");
        return clauses ? { written, clauses } : [];
      });
    const clauses = constraints.flatMap((constraint) => constraint.clauses);
    const raise = (floor: string): Patch | undefined => raiseAll(constraints, floor);

    const entry = lock && lockedVersionOf(address, lock);
    const locked = valid(stringLiteralOf(entry));
    // A lock that the constraints have outgrown fails `init`, and the upgrade that follows takes the newest.
    if (entry && locked && allows(clauses, locked)) {
      const evidence = [trailStep("version-locked", spanOf(entry))];
      return { version: locked, basis: "lock", evidence, alsoAllowed: [], raise };
    }
    const isAllowed = (release: string): boolean => allows(clauses, release) && compare(release, oldest) >= 0;
    // A constraint may name a release that is newer than our list.
    const named = releases.some(isAllowed) ? releases : clauses.map(({ version }) => version).sort(compare);
    const alsoAllowed = named.filter(isAllowed);
    const version = alsoAllowed.pop();
    if (version === undefined) return undefined;
    const evidence = constraints.map(({ written }) => trailStep("version-constrained", spanOf(written)));
    return { version, basis: constraints.length > 0 ? "constraints" : "newest", evidence, alsoAllowed, raise };
  }
}

/** Every constraint that shuts the version out has to move. If none does, the first one sets the new floor. */
function raiseAll(constraints: readonly Constraint[], floor: string): Patch | undefined {
  const inTheWay = constraints.filter(({ clauses }) => !allows(clauses, floor));
  const moved = inTheWay.length > 0 ? inTheWay : constraints.slice(0, 1);
  const patches = moved.map(({ written, clauses }) =>
    new NodeSyntax(written).write({ op: "set", to: raiseConstraint(clauses, floor) }),
  );
  return patches.length > 0 ? combine(patches) : undefined;
}
