import { writeFileSync } from "node:fs";
import { describe, it } from "mocha";
import { expectFindings, moveToFirstFinding, open, replace, run } from "./editor";
import { copyExamples } from "./projects";
import { expectNoSquiggle, expectSquiggle, page, screenshot } from "./window";

const MAIN = `variable "effect" {}

resource "kubernetes_deployment_v1" "web" {
  spec {
    template {
      spec {
        toleration {
          key      = "node.kubernetes.io/not-ready"
          operator = "Exists"
          effect   = "NoSchedule"
        }
      }
    }
  }
}

resource "kubernetes_manifest" "agent" {
  manifest = {
    apiVersion = "v1"
    kind       = "Pod"
    spec       = { nodeName = "a", tolerations = [{ operator = "Exists", effect = var.effect }] }
  }
}
`;

/** A root module in which nothing drifts. */
function writeRoot() {
  const file = copyExamples();
  const [main, lock, variables] = ["main.tf", ".terraform.lock.hcl", "terraform.tfvars"].map(file);
  writeFileSync(main.fsPath, MAIN);
  writeFileSync(lock.fsPath, 'provider "registry.terraform.io/hashicorp/kubernetes" {\n  version = "2.38.0"\n}\n');
  writeFileSync(variables.fsPath, 'effect = "NoExecute"\n');
  return { main, lock, variables };
}

describe("a Terraform module", () => {
  it("drifts, and stops, as the version in the lock file is typed", async () => {
    const { main, lock } = writeRoot();
    await open(main);
    await open(lock);
    await replace("2.38.0", "2.37.1");
    await expectFindings(main, "8 toleration-drift");

    await open(main);
    await expectSquiggle("warning");
    moveToFirstFinding();
    await run("editor.action.showHover");
    await page.locator(".monaco-hover", { hasText: "2.37.1 (from the lock file)" }).waitFor();
    await screenshot("terraform-drift");

    await open(lock);
    await replace("2.37.1", "2.38.0");
    await expectFindings(main);
    await open(main);
    await expectNoSquiggle();
  });

  it("drifts, and stops, as a value in a variable file is typed", async () => {
    const { main, variables } = writeRoot();
    await open(main);
    await open(variables);
    await replace('"NoExecute"', "null");
    await expectFindings(main, "21 toleration-drift");
    await expectFindings(variables);

    await replace("null", '"NoExecute"');
    await expectFindings(main);
  });
});
