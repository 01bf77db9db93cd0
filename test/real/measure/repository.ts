import { cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { chartsBelow, placeDependencies } from "../support/charts";
import { tagPlaces, type Place } from "./places";

/** Three copies of a folder of charts. */
export interface Repository {
  /** As it is checked out. */
  readonly bare: string;
  /** With the dependencies that the repository has itself. Others are no longer declared. */
  readonly supplied: string;
  /** The same for Helm, with each place tagged. */
  readonly tagged: string;
}

export function copyRepository(source: string, places: readonly Place[], folder: string): Repository {
  const copy = (name: string) => {
    cpSync(source, join(folder, name), { recursive: true, filter: (path) => basename(path) !== ".git" });
    return join(folder, name);
  };
  const repository = { bare: copy("bare"), supplied: copy("supplied"), tagged: copy("tagged") };
  tagPlaces(places, repository.tagged);
  // Neither prints a list, but both refuse many a component that is switched on without its settings.
  for (const chart of chartsBelow(repository.tagged))
    for (const file of ["templates/NOTES.txt", "values.schema.json"]) rmSync(join(chart, file), { force: true });
  placeDependencies(repository.supplied);
  placeDependencies(repository.tagged);
  return repository;
}
