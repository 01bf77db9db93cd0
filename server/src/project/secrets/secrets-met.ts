import { allSecrets, hasSecrets, type Secrets } from "../../base/secrets";
import { maskOf, type Mask } from "./mask";

/** The secrets of all that has been read. A feature can show only what has been read, so it need not say what it uses. */
export class SecretsMet {
  private readonly byKey = new Map<string, Secrets>();
  private isKeeping = false;

  get mask(): Mask {
    return maskOf(allSecrets(this.byKey.values()));
  }

  /** Replaces what was noted under this key. */
  note(key: string, secrets: Secrets): void {
    const all = this.isKeeping ? allSecrets([this.byKey.get(key), secrets]) : secrets;
    if (hasSecrets(all)) this.byKey.set(key, all);
    else this.byKey.delete(key);
  }

  /** For work on a trial edit, which may take out a secret that the real text still has. */
  keepDuring<Result>(work: () => Result): Result {
    const { isKeeping } = this;
    this.isKeeping = true;
    try {
      return work();
    } finally {
      this.isKeeping = isKeeping;
    }
  }
}
