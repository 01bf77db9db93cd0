// Runs the set-up in docs/other-editors.md, as it is written there, in the Neovim on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { codeBlocks } from "../../scripts/code-blocks.mjs";

const root = realpathSync(mkdtempSync(join(tmpdir(), "taintlint-neovim-")));
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

symlinkSync(resolve("dist/cli.js"), join(root, "taintlint"));
writeFileSync(join(root, "init.lua"), codeBlocks("docs/other-editors.md", "lua").join("\n"));

/** A copy of one of the examples, as a git repository. */
class Project {
  folder = mkdtempSync(join(root, "project-"));

  constructor(example) {
    cpSync(join("examples", example), this.folder, { recursive: true });
    mkdirSync(join(this.folder, ".git"));
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Runs Lua that calls the functions of steps.lua, and then saves every buffer. */
  inNeovim(steps) {
    const start = "autocmd VimEnter * ++nested lua dofile(vim.env.TAINTLINT_DRIVER)";
    const args = ["--clean", "--headless", "-n", "-u", join(root, "init.lua"), "-c", start];
    const env = {
      ...process.env,
      PATH: root + delimiter + process.env.PATH,
      XDG_STATE_HOME: root,
      TAINTLINT_DRIVER: resolve("test/neovim/steps.lua"),
      TAINTLINT_STEPS: steps,
    };
    const { status, stderr, error } = spawnSync("nvim", args, { cwd: this.folder, env, timeout: 120_000 });
    assert.equal(status, 0, error ? `nvim could not be run: ${error.message}` : String(stderr));
  }
}

test("a manifest gets a squiggle, and a menu of only what Neovim can do", () => {
  const project = new Project("kubernetes");
  const before = project.read("trainer.yaml");
  project.inNeovim(`
    vim.cmd.edit("trainer.yaml")
    squiggles("trainer.yaml", { "12 toleration-type" })
    local rows = fix()
    assert(#rows == 3 and rows[2]:find("^Ignore") and rows[3]:find("^Ignore"), vim.inspect(rows))
    squiggles("trainer.yaml", {})
  `);
  assert.equal(project.read("trainer.yaml"), before.replace("value: yes", 'value: "yes"'));
});

test("a fix in a chart's values also edits its schema, which is not open", () => {
  const project = new Project("helm");
  project.inNeovim(`
    vim.cmd.edit("values.yaml")
    squiggles("values.yaml", { "5 toleration-type" })
    fix()
    squiggles("values.yaml", {})
    squiggles("values.schema.json", {})
  `);
  assert.match(project.read("values.yaml"), /^tolerations: \[\]$/m);
  assert.equal(JSON.parse(project.read("values.schema.json")).properties.tolerations.type, "array");
});

test("a slip typed into a template gets a squiggle and a fix", () => {
  const project = new Project("helm");
  const before = project.read("templates/deployment.yaml");
  project.inNeovim(`
    vim.cmd.edit("templates/deployment.yaml")
    press("23Gf8r4")
    squiggles("templates/deployment.yaml", { "23 template-indent" })
    fix()
    squiggles("templates/deployment.yaml", {})
  `);
  assert.equal(project.read("templates/deployment.yaml"), before);
});

test("a Terraform file gets a squiggle and a fix", () => {
  const project = new Project("terraform");
  project.inNeovim(`
    vim.cmd.edit("node.tf")
    squiggles("node.tf", { "13 duplicate-taint" })
    fix()
    squiggles("node.tf", {})
  `);
  assert.equal(project.read("node.tf").match(/taint \{/g).length, 1);
});

test(":TaintlintFix applies the safe fixes", () => {
  const project = new Project("kubernetes");
  project.inNeovim(`
    vim.cmd.edit("node.yaml")
    squiggles("node.yaml", { "13 duplicate-taint" })
    vim.cmd.TaintlintFix()
    squiggles("node.yaml", {})
  `);
  assert.equal(project.read("node.yaml").match(/example\.com\/gpu/g).length, 1);
});

test("a squiggle follows an unsaved edit in another window", () => {
  new Project("platform").inNeovim(`
    vim.cmd.edit("charts/search/values.yaml")
    squiggles("charts/search/values.yaml", { "9 near-miss-toleration" })
    vim.cmd.split("karpenter/pools.yaml")
    vim.cmd("21substitute/search/Search/")
    squiggles("charts/search/values.yaml", {})
  `);
});

test("a change on disk is seen by the next save", () => {
  new Project("terraform").inNeovim(`
    vim.cmd.edit("node.tf")
    squiggles("node.tf", { "13 duplicate-taint" })
    vim.fn.writefile({ "rules: { duplicate-taint: off }" }, ".taintlint.yaml")
    vim.cmd.write()
    squiggles("node.tf", {})
  `);
});

test("hover and go to definition lead from a toleration to its taint", () => {
  new Project("platform").inNeovim(`
    vim.cmd.edit("charts/search/values.yaml")
    squiggles("charts/search/values.yaml", { "9 near-miss-toleration" })
    vim.fn.search("key: \\\\zsdedicated")
    press("K")
    popup("dedicated")
    vim.lsp.buf.definition()
    eventually(true, function()
      return vim.iter(vim.fn.getqflist()):any(function(place)
        return vim.fn.bufname(place.bufnr):find("karpenter/pools.yaml$") ~= nil
      end)
    end)
  `);
});
