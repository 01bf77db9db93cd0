// The dot of a template: the values and the built-in objects.
import { join, relative, sep } from "node:path";
import { type Datum, fromData, LazyEntries, map, stringIn, text, unknown } from "../../helm/datum";
import type { Engine } from "../../helm/evaluator";
import { startsWith } from "../../helm/input-path";
import { Merged } from "../../helm/merged";
import { writtenIn } from "../../helm/text";
import { type Guess, mergeValues } from "../../helm/values";
import type { Source } from "../../values/source";
import { stringAt } from "../../values/value";
import type { Project } from "../route";
import { sourceOf } from "./chart-files";
import type { Instance } from "./release";

/** What the renderings of one template can read, beside its helpers. It notes what they do read. */
export class Inputs {
  private readonly values: Merged;
  private readonly globals: Merged;
  private readonly files = new Map<string, string | undefined>();

  constructor(
    readonly instance: Instance,
    private readonly project: Project,
  ) {
    this.values = new Merged(instance.layers, instance.prefix);
    this.globals = new Merged(instance.globals, ["global"]);
  }

  /** It is made anew for each rendering, since templates change it. */
  rootOf(file: string, guesses: readonly Guess[], engine: Engine): Datum {
    const { chart, prefix } = this.instance;
    const version = engine.kubernetesVersion;
    const about = (name: string): string => stringAt(chart.metadata, name) ?? "";
    const entries = new BuiltIns({
      Values: () => this.valuesUnder(guesses),
      Chart: () =>
        fromData({ Name: prefix.at(-1) ?? chart.name, Version: about("version"), AppVersion: about("appVersion") }),
      Release: () =>
        fromData({
          Name: engine.releaseName ?? "release-name",
          Namespace: "default",
          Service: "Helm",
          Revision: 1,
          IsInstall: true,
          IsUpgrade: false,
        }),
      Template: () =>
        fromData({
          Name: `${chart.name}/${relative(chart.folder, file).replaceAll(sep, "/")}`,
          BasePath: `${chart.name}/templates`,
        }),
      Capabilities: () =>
        map([
          [
            "KubeVersion",
            fromData({ Version: version, GitVersion: version, Major: "1", Minor: version.split(".")[1] ?? "" }),
          ],
          ["APIVersions", unknown("APIVersions")],
          ["HelmVersion", unknown("HelmVersion")],
        ]),
      Files: () => map([["Get", { kind: "method", call: ([name]) => this.file(name) }]]),
      Subcharts: () => unknown("Subcharts"),
    });
    return { kind: "map", entries };
  }

  /** Reads from others all that has been read from these, and tells whether it comes out alike. */
  areAlike(others: Inputs): boolean {
    return (
      this.values.isAlike(others.values) &&
      this.globals.isAlike(others.globals) &&
      [...this.files].every(([path, content]) => others.read(path)?.text === content)
    );
  }

  private valuesUnder(guesses: readonly Guess[]): Datum {
    const mapOf = (merged: Merged): Extract<Datum, { kind: "map" }> => {
      const own = guesses.filter((guess) => "input" in guess).filter(({ input }) => startsWith(input, merged.input));
      const datum = mergeValues(merged, own);
      return datum.kind === "map" ? datum : { ...map(), input: merged.input };
    };
    const values = mapOf(this.values);
    if (this.instance.prefix.length > 0) values.entries.set("global", mapOf(this.globals));
    return values;
  }

  private file(name: Datum | undefined): Datum {
    const { folder } = this.instance.chart;
    const path = join(folder, stringIn(name) ?? "");
    const source = relative(folder, path).startsWith("..") ? undefined : this.read(path);
    return source ? text(writtenIn(source)) : unknown("Files.Get", name && [name]);
  }

  private read(path: string): Source | undefined {
    const source = sourceOf(path, this.project);
    this.files.set(path, source?.text);
    return source;
  }
}

class BuiltIns extends LazyEntries {
  constructor(private readonly makers: Readonly<Record<string, () => Datum>>) {
    super();
  }

  protected names(): Iterable<string> {
    return Object.keys(this.makers);
  }

  protected make(name: string): Datum | undefined {
    return Object.hasOwn(this.makers, name) ? this.makers[name]?.() : undefined;
  }
}
