import { quote } from "../base/display";
import { queriesOf } from "../placement/names";
import { askWhy } from "../project/why/ask";
import type { NearNames } from "../project/why/near-names";
import { placeOf, refuseBadSettings } from "./outcome";
import { reportUnread } from "./placement";
import { displayName, openTargets } from "./targets";
import { EXIT, printError, UsageError, withProgressLine } from "./terminal";
import { WHY_FORMATS } from "./why-formats";

export interface WhyOptions {
  readonly format: keyof typeof WHY_FORMATS;
  readonly with?: readonly string[];
}

/** Returns the exit code. */
export async function why(name: string, paths: readonly string[], options: WhyOptions): Promise<number> {
  if (queriesOf(name).length === 0)
    throw new UsageError(`${quote(name)} is not a name. Write NAME, NAMESPACE/NAME, KIND/NAME or NAMESPACE/KIND/NAME.`);
  const targets = await openTargets(paths, { with: options.with, isOneOff: true });
  const { workspace, files } = targets;
  refuseBadSettings(
    workspace.scopes.ofAll(files).flatMap(({ config }) => config.mistakes),
    targets,
  );

  const { answers, others } = await withProgressLine("Read", (onProgress) =>
    askWhy(workspace, files, { name }, (span) => placeOf(span, targets), onProgress),
  );
  const shown = answers.map((answer) => ({ ...answer, root: displayName(answer.root, targets) }));
  process.stdout.write(WHY_FORMATS[options.format](shown, others.names));
  if (answers.length === 0) printError(noMatch(name, others));

  // A List may be long, and is read again only if some of it was missed.
  const named = [...targets.named].filter((file) => others.hasUnnamed || !workspace.scopes.of(file).partsOf(file));
  const code = await reportUnread(named, targets);
  return answers.length === 0 ? EXIT.failed : code;
}

function noMatch(name: string, { names, hasUnnamed }: NearNames): string {
  const nearest = names.length > 0 ? ` The nearest: ${names.join(", ")}.` : "";
  const unnamed = hasUnnamed ? ' Some names cannot be read: "taintlint placement" shows where.' : "";
  return `no workload or pod is named ${quote(name)}.${nearest}${unnamed}`;
}
