// Finds the DaemonSets of a scope that run one program on some pools, without evaluating the builds that cannot have any.
import { uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { BUILD_FINDERS } from "../../builds";
import type { Build } from "../../builds/build";
import type { Workload } from "../../model/workloads/workload";
import { copiesAmong, DAEMON_KEYWORD } from "../../placement/daemon-gap";
import { findBuilds } from "../find-builds";
import { textOrEmpty } from "../keyword-index";
import type { Scope } from "../scope";
import { indexedObjectsOf } from "./cluster-index";

const YAML = /\.(ya?ml|json)$/;
const DAEMON = new RegExp(DAEMON_KEYWORD, "i");
const mentionsDaemon = (text: string): boolean => DAEMON.test(text);

/** Those of Terraform are left out, since its parser may not be loaded. */
export function copiesRunning(program: string, scope: Scope): readonly Workload[] {
  const [word = ""] = program.toLowerCase().match(/[a-z]+/) ?? [];
  const byProgram = scope.memo(`daemons:${word}`, () => {
    const maySay = ({ build, file }: DaemonBuild): boolean =>
      orUndefined(() => build.maySay?.(word)) ?? textOrEmpty(file, scope).toLowerCase().includes(word);
    const objects = daemonBuildsOf(scope)
      .filter(maySay)
      .flatMap(({ build }) => orUndefined(() => indexedObjectsOf(build, scope)) ?? []);
    return copiesAmong(objects.filter((object) => object.kind === "workload"));
  });
  return byProgram.get(program) ?? [];
}

interface DaemonBuild {
  readonly build: Build;
  /** One that leads to it. */
  readonly file: string;
}

function daemonBuildsOf(scope: Scope): readonly DaemonBuild[] {
  const buildsOf = (file: string): readonly Build[] =>
    BUILD_FINDERS.some((finder) => finder.prepare?.(file, scope) !== undefined)
      ? []
      : (findBuilds(file, scope)?.builds ?? []);
  return scope.memo("daemon-builds", () => {
    const files = scope.keywords.filter("daemon-files", YAML, () => mentionsDaemon, scope);
    const all = files.flatMap((file) => (orUndefined(() => buildsOf(file)) ?? []).map((build) => ({ build, file })));
    return uniqueBy(all, ({ build }) => build.id);
  });
}
