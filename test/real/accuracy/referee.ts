// What Helm, Terraform and the API server make of a text that takes the place of an injection's file.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { templatesOf } from "../measure/places";
import { switchesFor } from "../measure/switches";
import { chartsBelow, placeDependencies } from "../support/charts";
import { request, type Cluster } from "../support/cluster";
import { fieldsBelow, isMap, merged, parseDocuments, toYaml } from "../support/data";
import { helmTemplate } from "../support/helm";
import { defaultsOf, markedValues } from "../support/marked";
import type { Injection } from "./injections";
import { spliced } from "./slip";
import { blockRefusals } from "./validate";

/** `lost` is an entry that no longer arrives. It is `undecided` if no tool here is shown the change. */
export type Ruling = "refused" | "lost" | "accepted" | "undecided";

type Render = (text: string) => Promise<{ output?: string; failure?: string }>;

const COLLECTIONS: Readonly<Record<string, string>> = {
  Pod: "/api/v1/namespaces/default/pods",
  Deployment: "/apis/apps/v1/namespaces/default/deployments",
  DaemonSet: "/apis/apps/v1/namespaces/default/daemonsets",
  StatefulSet: "/apis/apps/v1/namespaces/default/statefulsets",
  Job: "/apis/batch/v1/namespaces/default/jobs",
  CronJob: "/apis/batch/v1/namespaces/default/cronjobs",
};

/** For one repository. Helm works on a copy of it. */
export class Referee {
  private copy: string | undefined;

  constructor(
    private readonly root: string,
    private readonly cluster: Cluster,
  ) {}

  /** The text is compared with the one that has no fault. */
  async rule(injection: Injection, text: string): Promise<Ruling> {
    const { original, sound, language, owner } = injection;
    const before = sound === undefined ? original : spliced(original, injection, sound);
    if (language === "Terraform") {
      const [old, fresh] = [await blockRefusals(before, injection), await blockRefusals(text, injection)];
      if (old !== 0 || fresh === undefined) return "undecided";
      // Only the cloud's API would refuse a repeat.
      return fresh > 0 ? "refused" : injection.fault === "duplicate" ? "undecided" : "accepted";
    }
    const isChart = language.startsWith("chart");
    const renders = !isChart ? [async (output: string) => ({ output })] : owner ? this.charts(injection, owner) : [];
    for (const render of renders) {
      const { output: old } = await render(before);
      if (old === undefined) continue;
      const { output: fresh } = await render(text);
      const ruling = fresh === undefined ? "refused" : await this.compare(old, fresh);
      if (ruling !== "undecided") return ruling;
    }
    return "undecided";
  }

  private async compare(before: string, after: string): Promise<Ruling> {
    const [old, fresh] = [before, after].map((stream) => stream.split(/^---.*\n/m)) as [string[], string[]];
    const only = (these: string[], others: string[]) =>
      these.filter((text) => !others.includes(text) && /\btolerations"?:/.test(text));
    const [gone, come] = [only(old, fresh), only(fresh, old)];
    if (gone.length + come.length === 0 || ![...gone, ...come].every(collectionOf)) return "undecided";
    const refusalsOf = async (texts: string[]) => (await Promise.all(texts.map((text) => this.refusalOf(text)))).flat();
    const known = await refusalsOf(gone);
    // The server stops at an object that it cannot decode, or that is for another place.
    if (known.some(({ status }) => status !== 422)) return "undecided";
    const isNew = ({ message }: { message: string }) => !known.some((each) => each.message === message);
    if ((await refusalsOf(come)).some(isNew)) return "refused";
    const [had, has] = [keysIn(gone), keysIn(come)];
    return has.length < had.length || had.some((key) => !has.includes(key)) ? "lost" : "accepted";
  }

  private async refusalOf(text: string) {
    const path = `${collectionOf(text)}?dryRun=All&fieldValidation=Strict`;
    const homeless = text.replace(/^( {2}namespace:| {4}"namespace":) *("?)[^\s,]*?\2(,?)$/m, '$1 "default"$3');
    const { status, body } = await request(this.cluster, path, homeless);
    return status === 201 ? [] : [{ status, message: JSON.parse(body).message as string }];
  }

  /** One for each guess at the values that make Helm print the list. */
  private charts({ file, original, start, language }: Injection, owner: string): Render[] {
    const inCopy = (path: string) => join((this.copy ??= copyOf(this.root)), relative(this.root, path));
    const [chart, target, defaults] = [inCopy(owner), inCopy(file), defaultsOf(owner)];
    const withValues = (values: unknown) => async (text: string) => {
      const kept = readFileSync(target);
      writeFileSync(target, text);
      return helmTemplate(chart, toYaml(values)).finally(() => writeFileSync(target, kept));
    };
    if (language === "chart template") {
      const helpers = templatesOf(owner)
        .map(({ text }) => text)
        .join("\n");
      const guesses = [{}, ...switchesFor(original.slice(0, start), helpers, defaults)];
      const distinct = new Map(guesses.map((switches) => [toYaml(switches), switches]));
      return [...distinct.values()].map((switches) => withValues(merged(markedValues(defaults) ?? {}, switches)));
    }
    if (file === join(owner, "values.yaml")) return [{}, componentsOn(defaults)].map(withValues);
    return /^values|^ci$/.test(basename(file)) || file.startsWith(join(owner, "ci", "/"))
      ? [(text) => helmTemplate(chart, text)]
      : [];
  }
}

function copyOf(root: string) {
  const copy = mkdtempSync(join(tmpdir(), "faults-"));
  cpSync(root, copy, { recursive: true, filter: (path) => basename(path) !== ".git" });
  // A schema may send Helm to the network, and the notes refuse many a component that is switched on.
  for (const chart of chartsBelow(copy))
    for (const file of ["templates/NOTES.txt", "values.schema.json"]) rmSync(join(chart, file), { force: true });
  placeDependencies(copy);
  return copy;
}

/** Values that enable each component that has a list. */
function componentsOn(values: unknown): unknown {
  if (!isMap(values) || !fieldsBelow(values).some(([name]) => name === "tolerations")) return undefined;
  const below = Object.entries(values).map(([name, child]) => [name, name === "enabled" ? true : componentsOn(child)]);
  return Object.fromEntries(below.filter(([, value]) => value !== undefined));
}

const collectionOf = (text: string) => COLLECTIONS[/^(?:kind| {2}"kind"): *"?(\w+)/m.exec(text)?.[1] ?? ""];

/** That of each toleration. */
const keysIn = (texts: readonly string[]) =>
  fieldsBelow(texts.flatMap(parseDocuments))
    .flatMap(([name, value]) => (name === "tolerations" && Array.isArray(value) ? value : []))
    .map((entry) => entry?.key as unknown);
