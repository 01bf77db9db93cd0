// Which secrets a result may carry: what Terraform marks sensitive, and what is written in a hidden file.
import { allSecrets, hasSecrets, secretTexts, type Secrets } from "../base/secrets";
import type { Related, Span } from "../base/span";
import type { Inspection } from "../builds/build";
import { sourceOf, type Project } from "../builds/project";
import { ROLES, type Entry } from "../model/lists/entry";
import type { ClusterObject } from "../model/objects/cluster-objects";
import type { Requirement } from "../model/requirement";
import { isListSite } from "../model/site";
import { selectionOf } from "../model/workloads/workload";
import type { Cluster } from "../placement/cluster";
import { maskOf, type Mask } from "./mask";

/** Texts of the user's, and where they are written. */
interface UserTexts {
  readonly at: Span;
  readonly texts: readonly (string | undefined)[];
}

export function secretsOfLists({ sites, secrets }: Inspection, project: Project): Secrets {
  const entries = sites.filter(isListSite).flatMap((site) => site.entries);
  return allSecrets([secrets, secretTexts(hiddenAmong(entries.flatMap(textsOfEntry), project))]);
}

/** A finding about a template or an input may quote the text of a place that it points to. */
export function secretsAt(places: readonly Related[], project: Project): Secrets {
  const hidden = places.map(({ at }) => at).filter(({ file }) => project.isHidden(file));
  return secretTexts(hidden.map(({ file, start, end }) => sourceOf(file, project)?.text.slice(start, end)));
}

export function secretsOfObjects(objects: readonly ClusterObject[], project: Project): Secrets {
  const hidden = hiddenAmong(objects.flatMap(textsOfObject), project);
  return allSecrets([...objects.map(({ secrets }) => secrets), secretTexts(hidden)]);
}

/** An ignored folder often holds rendered copies of the tracked pools. What those say too is no secret. */
export function secretsOfCluster({ pools, virtualPools, mutations }: Cluster, project: Project): Secrets {
  const objects = [...pools, ...virtualPools, ...mutations];
  const written = objects.flatMap(textsOfObject);
  const shown = new Set(written.filter(({ at }) => !project.isHidden(at.file)).flatMap(({ texts }) => texts));
  const hidden = hiddenAmong(written, project).filter((text) => !shown.has(text));
  return allSecrets([...objects.map(({ secrets }) => secrets), secretTexts(hidden)]);
}

function hiddenAmong(written: readonly UserTexts[], project: Project): (string | undefined)[] {
  const hidden = [...new Set(written.map(({ at }) => at.file))].filter((file) => project.isHidden(file));
  return written.filter(({ at }) => hidden.includes(at.file)).flatMap(({ texts }) => texts);
}

function textsOfObject(object: ClusterObject): UserTexts[] {
  const [entries, labels] =
    object.kind === "pool"
      ? [object.taints, object.labels.known]
      : [object.tolerations.known, object.kind === "workload" ? selectionOf(object) : object.selector.known];
  const names =
    object.kind === "mutation"
      ? []
      : object.kind === "pool"
        ? [object.name, object.cluster, ...(object.nodes ?? []).map(({ name }) => name)]
        : [object.name, object.namespace];
  return [
    { at: object.at, texts: names },
    ...entries.flatMap(({ entry }) => (entry ? textsOfEntry(entry) : [])),
    ...labels.map(({ at, key, values }: Requirement) => ({ at: at.span, texts: [key, ...values] })),
  ];
}

function textsOfEntry(entry: Entry): UserTexts[] {
  return ROLES.map((role) => entry[role]).map(({ field, text }) => ({
    at: (field?.value ?? entry.written).origin.span,
    texts: [text],
  }));
}

/** The secrets of all that has been read. A feature can show nothing else, so one mask serves every feature. */
export class KnownSecrets {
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

  /** For work in an overlay, which may take out a secret that the real text still has. */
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
