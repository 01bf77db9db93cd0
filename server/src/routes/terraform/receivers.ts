import type { Site } from "../../scheduling/site";
import type { Plan } from "./plan";
import { typedResourceSites } from "./typed-resource";

/** One for each way in which a plan hands a list on. */
export const RECEIVERS: readonly ((plan: Plan) => Iterable<Site>)[] = [typedResourceSites];
