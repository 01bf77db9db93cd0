import { KUBERNETES_VERSION } from "./engine";
import { run } from "./tools";

/** What `helm template` prints with these values on top of the defaults, or why it fails. */
export async function helmTemplate(chart: string, values = "") {
  const args = ["template", chart, `--kube-version=${KUBERNETES_VERSION}`, "--values=-"];
  const { status, stdout, stderr } = await run("helm", args, values);
  if (status === 0) return { output: stdout };
  return { failure: /^Error: ([^]*?)(\n\nUse --debug|$(?![^]))/m.exec(stderr)?.[1]?.trim() ?? stderr };
}
