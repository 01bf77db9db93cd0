import type { ListSite } from "./site";

/** A list that Terraform applies and reads back. */
export interface ManagedList {
  readonly kind: "managed";
  readonly list: ListSite;
}
