import type { Kind } from "./resource";

/** What a user can tell the catalog about their own world. */
export interface CatalogSettings {
  /** The minor number: 34 for 1.34. Unset means the newest. */
  readonly kubernetesVersion?: number;
  /** By provider name, such as `kubernetes`, to a full version. */
  readonly providerVersions: Readonly<Record<string, string>>;
  readonly resources: readonly Kind[];
}
