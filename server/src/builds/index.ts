import type { Route } from "./build";
import { helmRoute } from "./helm/finder";
import { kubernetesRoute } from "./manifest/finder";
import { terraformRoute } from "./terraform/finder";
import { savedPlanRoute } from "./terraform/saved-plans";

/** The first to claim a file has it. Any YAML or JSON that is left is taken for a manifest. */
export const ROUTES: readonly Route[] = [savedPlanRoute, terraformRoute, helmRoute, kubernetesRoute];
