/** One value that SOPS has encrypted. */
const CIPHERTEXT = /^ENC\[\w+,data:/;

/** SOPS keeps a checksum of all values, the plain ones too, so any edit makes the file undecryptable. */
const SOPS_CHECKSUM = /\b(?:sops_)?mac["']?\s*[:=]\s*["']?ENC\[\w+,data:/;

/** How a file starts that git-crypt, strongbox, Ansible Vault, age, PGP or OpenSSL (as in transcrypt) has encrypted whole. */
const HEADER =
  /^(?:.GITCRYPT|# STRONGBOX ENCRYPTED|\$ANSIBLE_VAULT;|age-encryption\.org\/|-----BEGIN (?:AGE ENCRYPTED FILE|PGP MESSAGE)|U2FsdGVk|Salted__)/;

export function isCiphertext(value: string): boolean {
  return CIPHERTEXT.test(value);
}

/** Whether the text of a file is encrypted, in whole or in part. */
export function isEncrypted(text: string): boolean {
  return HEADER.test(text) || (text.includes("ENC[") && SOPS_CHECKSUM.test(text));
}
