import { OWN_FORMS, SPELLINGS } from "../catalog/settings";
import { findRule, RULE_IDS } from "../rules";
import { KUBERNETES_VERSION, LEVELS, PROVIDER_VERSION, type SETTING_NAMES } from "./config";

const TEXT = { type: "string", minLength: 1 };

const SETTINGS: Record<(typeof SETTING_NAMES)[number], object> = {
  kubernetesVersion: {
    description: 'The version of your clusters, such as "1.34". The default is the newest that taintlint knows.',
    type: ["string", "number", "null"],
    pattern: KUBERNETES_VERSION.source,
  },
  providerVersions: {
    description: "Terraform provider versions by name, in place of the lock file and the constraints.",
    type: ["object", "null"],
    additionalProperties: { type: ["string", "number"], pattern: PROVIDER_VERSION.source },
  },
  rules: {
    description: "The severity of each rule, or off.",
    type: ["object", "null"],
    properties: Object.fromEntries(RULE_IDS.map((id) => [id, { description: findRule(id)?.summary, enum: LEVELS }])),
    additionalProperties: false,
  },
  exclude: {
    description: "Files that are never reported or fixed, as patterns like those of .gitignore.",
    type: ["array", "null"],
    items: TEXT,
  },
  charts: {
    description: "Patterns for values files, each with the folder of the chart that they are for.",
    type: ["object", "null"],
    additionalProperties: TEXT,
  },
  resources: {
    description: "Your own kinds, and where each keeps a list.",
    type: ["array", "null"],
    items: {
      type: "object",
      required: ["kind", "path"],
      properties: {
        kind: TEXT,
        group: { ...TEXT, description: "The API group. Without it, any group matches." },
        path: { ...TEXT, description: "Such as spec.pools[].taints." },
        holds: { enum: ["tolerations", "taints"], description: 'By default taints if the path ends in "taints".' },
        form: { enum: OWN_FORMS, description: "How the taints are laid out. By default a list of maps." },
        effects: { enum: SPELLINGS, description: "kubernetes for NoSchedule, the default; cloud for NO_SCHEDULE." },
      },
      additionalProperties: false,
    },
  },
};

/** The source of taintlint.schema.json, which gives editors completion in .taintlint.yaml. */
export const CONFIG_SCHEMA = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "taintlint settings",
  type: ["object", "null"],
  properties: SETTINGS,
  additionalProperties: false,
};
