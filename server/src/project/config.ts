import coerce from "semver/functions/coerce";
import { either, quote } from "../base/display";
import { attempt, NotChecked } from "../base/limits";
import type { Source } from "../base/source";
import type { Related } from "../base/span";
import { nearest } from "../base/spelling";
import { fieldOf, isNull, type Field, type Origin, type Value } from "../base/value";
import type { Dialect } from "../catalog/dialects";
import { place, type Kind } from "../catalog/resource";
import {
  KUBERNETES_DIALECTS,
  OWN_FORMS,
  ownDialect,
  ownKind,
  SPELLINGS,
  type CatalogSettings,
} from "../catalog/settings";
import { readDocuments } from "../lang/yaml/reader";
import { RULE_IDS } from "../rules";
import type { Severity } from "../rules/rule";

export const CONFIG_FILES = [".taintlint.yaml", ".taintlint.yml"];
export const LEVELS = ["off", "info", "warning", "error"] as const;
export const SETTING_NAMES = [
  "kubernetesVersion",
  "providerVersions",
  "rules",
  "exclude",
  "charts",
  "resources",
] as const;

export const KUBERNETES_VERSION = /^v?1\.(\d+)(\.\d+([-+].*)?)?$/;
export const PROVIDER_VERSION = /^v?\d+\.\d+(\.\d+)?$/;

export interface Config extends CatalogSettings {
  readonly rules: Readonly<Record<string, Severity | "off">>;
  readonly exclude: readonly string[];
  /** Values-file globs, each with its chart folder. */
  readonly charts: readonly (readonly [string, string])[];
  /** What is wrong with the file. The settings that are right still count. */
  readonly mistakes: readonly Related[];
}

export const DEFAULT_CONFIG: Config = {
  providerVersions: {},
  resources: [],
  rules: {},
  exclude: [],
  charts: [],
  mistakes: [],
};

/** `load` gives the text of a .taintlint.yaml, or throws `NotChecked`. */
export function readConfig(load: () => Source | undefined, isChart: (folder: string) => boolean): Config {
  // By YAML 1.2, `off` is the word and not a boolean.
  const documents = attempt(() => readDocuments(load(), { loader: () => "kustomize", keepPlaceholders: true }));
  if (!(documents instanceof NotChecked)) return new ConfigReader(isChart).read(documents);
  return {
    ...DEFAULT_CONFIG,
    mistakes: [{ at: documents.at, message: `The settings cannot be read: ${documents.message}.` }],
  };
}

class ConfigReader {
  private readonly mistakes: Related[] = [];

  constructor(private readonly isChart: (folder: string) => boolean) {}

  read([root, second]: readonly Value[]): Config {
    if (second) this.complain(second, "The settings must be one YAML document.");
    const fields = this.fields(root, "The file", SETTING_NAMES, "setting");
    const setting = (name: (typeof SETTING_NAMES)[number]): Value | undefined =>
      fields.find((field) => field.name === name)?.value;
    const pairs = <T>(fields: readonly Field[], read: (field: Field) => T | undefined): [string, T][] =>
      fields.flatMap((field) =>
        [read(field)].flatMap((value): [string, T][] => (value === undefined ? [] : [[field.name, value]])),
      );

    const rules = pairs(this.fields(setting("rules"), "rules", RULE_IDS, "rule"), ({ name, value }) =>
      this.choice(value, name, LEVELS),
    );
    const providers = pairs(this.fields(setting("providerVersions"), "providerVersions"), (field) =>
      this.providerVersion(field),
    );
    return {
      kubernetesVersion: this.kubernetesVersion(setting("kubernetesVersion")),
      providerVersions: Object.fromEntries(providers.map(([name, version]) => [name.replace(/^.*\//, ""), version])),
      rules: Object.fromEntries(rules),
      exclude: this.items(setting("exclude"), "exclude").flatMap((item) => this.text(item, "A glob") ?? []),
      charts: pairs(this.fields(setting("charts"), "charts"), ({ value }) => this.chartFolder(value)),
      resources: this.resources(this.items(setting("resources"), "resources")),
      mistakes: this.mistakes.sort((a, b) => a.at.start - b.at.start),
    };
  }

  private kubernetesVersion(value: Value | undefined): number | undefined {
    if (!value || isNull(value)) return undefined;
    // The text as written, or an unquoted 1.30 would be 1.3.
    const [, minor] = KUBERNETES_VERSION.exec(value.kind === "scalar" ? value.text : "") ?? [];
    if (minor === undefined) this.complain(value, 'kubernetesVersion must be a version such as "1.34".');
    return minor === undefined ? undefined : Number(minor);
  }

  private providerVersion({ name, value }: Field): string | undefined {
    if (value.kind === "scalar" && PROVIDER_VERSION.test(value.text)) return coerce(value.text)?.version;
    this.complain(value, `The version of ${quote(name)} must be one release, such as "2.38.0".`);
    return undefined;
  }

  private chartFolder(value: Value): string | undefined {
    const folder = this.text(value, "A chart folder");
    if (folder === undefined || this.isChart(folder)) return folder;
    this.complain(value, `There is no Chart.yaml in ${quote(folder)}.`);
    return undefined;
  }

  /** Rows for one kind become one resource with several lists. */
  private resources(rows: readonly Value[]): Kind[] {
    const kinds = new Map<string, Kind>();
    for (const row of rows) {
      this.fields(row, "A resource", ["kind", "group", "path", "holds", "form", "effects"], "field");
      const [kind, group, path] = ["kind", "group", "path"].map((name) => {
        const field = fieldOf(row, name);
        if (!field && name !== "group" && row.kind === "map") this.complain(row, `A resource needs a ${name}.`);
        return field && this.text(field.value, `A resource's ${name}`);
      });
      const said = fieldOf(row, "holds")?.value;
      const implied = /taints?$/i.test(path ?? "") ? "taints" : "tolerations";
      const holds = said ? this.choice(said, "holds", ["tolerations", "taints"] as const) : implied;
      const dialect = holds && this.dialect(row, KUBERNETES_DIALECTS[holds]);
      if (kind === undefined || path === undefined || !dialect) continue;
      const id = `${group ?? ""}/${kind}`;
      kinds.set(id, ownKind(kind, group, [...(kinds.get(id)?.lists ?? []), place(path, dialect)]));
    }
    return [...kinds.values()];
  }

  private dialect(row: Value, usual: Dialect): Dialect | undefined {
    const [said, spelt] = [fieldOf(row, "form"), fieldOf(row, "effects")];
    const option = said ?? spelt;
    if (option && usual.holds !== "taints") this.complain(option, `${option.name} is only for taints.`);
    if (!option || usual.holds !== "taints") return usual;
    const form = said ? this.choice(said.value, "form", OWN_FORMS) : usual.form;
    const spelling = spelt ? this.choice(spelt.value, "effects", SPELLINGS) : "kubernetes";
    return form && spelling && ownDialect(form, spelling);
  }

  private fields(value: Value | undefined, build: string, names?: readonly string[], noun = ""): readonly Field[] {
    if (value && value.kind !== "map" && !isNull(value)) this.complain(value, `${build} must be a map.`);
    if (value?.kind !== "map") return [];
    for (const { kept } of value.repeats ?? []) this.complain(kept, `${quote(kept.name)} is given twice.`);
    return value.fields.filter((field) => {
      if (!names || names.includes(field.name)) return true;
      const meant = nearest(field.name, names);
      const hint = meant ? ` Write ${meant}.` : names.length < 10 ? ` Write ${either(names)}.` : "";
      this.complain(field, `There is no ${noun} ${quote(field.name)}.${hint}`);
      return false;
    });
  }

  private items(value: Value | undefined, build: string): readonly Value[] {
    if (value && value.kind !== "list" && !isNull(value)) this.complain(value, `${build} must be a list.`);
    return value?.kind === "list" ? value.items : [];
  }

  private text(value: Value, build: string): string | undefined {
    if (value.kind === "scalar" && !isNull(value) && value.text !== "") return value.text;
    this.complain(value, `${build} must be a string.`);
    return undefined;
  }

  private choice<T extends string>(value: Value, build: string, choices: readonly T[]): T | undefined {
    const chosen = choices.find((choice) => value.kind === "scalar" && value.text === choice);
    if (!chosen) this.complain(value, `${build} must be ${either(choices)}.`);
    return chosen;
  }

  private complain({ origin }: { readonly origin: Origin }, message: string): void {
    this.mistakes.push({ at: origin.span, message });
  }
}
