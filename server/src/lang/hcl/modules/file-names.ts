export const LOCK_FILE = ".terraform.lock.hcl";

export const CONFIGURATION_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/;

export const VARIABLE_FILE = /\.tfvars(\.json)?$/;

/** Its units include files of any name. */
export const TERRAGRUNT_FILE = /^[^.].*\.hcl$/;

export function isTerraformFile(name: string): boolean {
  return /\.(tf|tofu|tfvars)(\.json)?$/.test(name) || name === LOCK_FILE;
}

export function isOverrideFile(name: string): boolean {
  return /(^|_)override\.(tf|tofu)(\.json)?$/.test(name);
}

/** The files of a module, given its folder's in name order. OpenTofu reads `x.tofu` in place of `x.tf`. */
export function configurationFiles(names: readonly string[]): string[] {
  const isReplaced = (name: string): boolean =>
    /\.tf(\.json)?$/.test(name) && names.includes(name.replace(/\.tf(?=(\.json)?$)/, ".tofu"));
  return names.filter((name) => CONFIGURATION_FILE.test(name) && !isReplaced(name));
}

/** The variable files that Terraform loads unasked. A later one beats an earlier one. */
export function variableFiles(names: readonly string[]): string[] {
  return [
    ...["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name)),
    ...names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name)).sort(),
  ];
}
