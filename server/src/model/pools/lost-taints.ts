// The settings of a pool that surely have no effect on its nodes, and the taints that are lost with them.
import { uniqueBy } from "../../base/collections";
import { combine, type Data, type Patch } from "../../base/edit";
import { overlap } from "../../base/span";
import { fieldOf, isString, valueAt, write, type Field, type MapValue } from "../../base/value";
import { TAINTS_FLAG } from "../../catalog/dialects";
import { SET, showPath, type Bootstrap, type Loss, type Path, type Repair, type WholeTaint } from "../../catalog/row";
import type { LossRepair, LostTaints } from "../facts/ineffective";
import { locateByName } from "../lists/by-name";
import { printTaintString } from "../lists/key-syntax";
import { listSite } from "../lists/list-site";
import { gapsOfSites } from "../site";
import { taintsOf, type Pool, type Taint } from "./pool";
import { addSetting, isOwn, isWrittenIn, nested } from "./pool-edits";
import { leavesOut, passingTaints, showsAllTaints } from "./scripts";
import { meets, settingOf, type PoolSettings } from "./settings";

export type KnownTaints = Pick<Pool, "taints" | "taintGaps">;

export function isWhole(taint: Taint): taint is Taint & WholeTaint {
  return taint.key !== undefined && taint.value !== undefined && taint.effect !== undefined;
}

/** One for each setting that is made and surely lost. */
function lossesOf(pool: PoolSettings, { losses = [], scripts = [], open = [] }: Bootstrap = {}): Loss[] {
  const holds = ({ setting, when, command }: Loss): boolean =>
    valueAt(pool.map, ...setting) !== undefined &&
    meets(pool, when) === true &&
    (!command || (leavesOut(settingOf(pool, command.setting), command) && showsAll(pool, scripts)));
  const found = uniqueBy(losses.filter(holds), ({ setting }) => showPath(setting));
  return found.length > 0 && isOpen(pool, open) ? [] : found;
}

function isOpen(pool: PoolSettings, settings: readonly Path[]): boolean {
  return settings.some((path) => meets(pool, [{ path, is: SET }]) !== false);
}

function showsAll(pool: PoolSettings, scripts: readonly Path[]): boolean {
  return scripts.flatMap((path) => settingOf(pool, path) ?? []).every(showsAllTaints);
}

/** The pool as its nodes get it. It is the same object if nothing is lost. */
export function withoutLost<Settings extends PoolSettings>(pool: Settings, bootstrap?: Bootstrap): Settings {
  return lossesOf(pool, bootstrap).reduce((rest, { setting }) => ({ ...rest, map: without(rest.map, setting) }), pool);
}

function without(map: MapValue, [name, ...rest]: Path): MapValue {
  const fields = map.fields.flatMap((field) => {
    if (field.name !== name) return field;
    return rest.length > 0 && field.value.kind === "map" ? { ...field, value: without(field.value, rest) } : [];
  });
  return { ...map, fields };
}

/** Whether the nodes of a pool, as they get it, surely have no other taints than these. */
export function areAllTaints(pool: PoolSettings, { taints, taintGaps }: KnownTaints, bootstrap?: Bootstrap): boolean {
  const { scripts = [], open = [] } = bootstrap ?? {};
  return taintGaps.length === 0 && taints.every(isWhole) && !isOpen(pool, open) && showsAll(pool, scripts);
}

/** `reaching` gives the taints of the pool `withoutLost`. One that arrives in another way, or may, is not lost. */
export function lostTaintsOf(
  pool: PoolSettings,
  bootstrap: Bootstrap | undefined,
  reaching: () => KnownTaints,
): LostTaints[] {
  return lossesOf(pool, bootstrap).flatMap((loss): LostTaints[] => {
    const { setting, dialect, cause, when = [], command } = loss;
    const field = fieldOf(valueAt(pool.map, ...setting.slice(0, -1)), setting.at(-1) ?? "");
    if (!field) return [];
    const sites = dialect ? [listSite(undefined, field, dialect, "")] : locateByName(field.value, "");
    const written = sites.flatMap((site) => taintsOf(site));
    if (written.length === 0 || !areAllTaints(withoutLost(pool, bootstrap), reaching(), bootstrap)) return [];
    const arrives = ({ key, effect }: Taint): boolean =>
      reaching().taints.some((each) => each.key === key && each.effect === effect);
    const lost = written.filter(isWhole).filter((taint) => !arrives(taint));
    const [first] = lost;
    if (!first) return [];
    const taints = uniqueBy(lost, ({ key, effect }) => `${key}:${effect}`).map(({ key, value, effect }) => ({
      key,
      value,
      effect,
    }));
    const isAll = taints.length === written.length && gapsOfSites(sites).length === 0;
    const causes = command ? [command.setting] : when.map(({ path }) => path);
    return [
      {
        kind: "lost-taints",
        at: dialect ? field.origin : (first.entry?.written ?? field).origin,
        cause,
        setting: showPath(setting),
        taints,
        causedAt: causes.flatMap((path) => settingOf(pool, path)?.origin.span ?? []),
        repairs: repairsOf(pool, loss, {
          field,
          taints,
          isSpent: isAll && (dialect !== undefined || hasOnlyFlag(field)),
        }),
      },
    ];
  });
}

interface LostSetting {
  readonly field: Field;
  readonly taints: readonly WholeTaint[];
  /** It has nothing but these taints, and so may go. */
  readonly isSpent: boolean;
}

const ONLY_FLAG = new RegExp(`^\\s*(--kubelet-extra-args\\s+)?["']?--${TAINTS_FLAG}[= ][^\\s]+\\s*$`);

function hasOnlyFlag({ value }: Field): boolean {
  return isString(value) && ONLY_FLAG.test(value.text);
}

function repairsOf(pool: PoolSettings, loss: Loss, lost: LostSetting): LossRepair[] {
  const { repairs = [], command, cause } = loss;
  const script = cause === "own-command" && command && settingOf(pool, command.setting);
  if (script) {
    const patch = isOwn(pool, script) ? passingTaints(script, lost.taints.map(printTaintString).join()) : undefined;
    return [{ is: "pass", setting: showPath(command.setting), patch }];
  }
  return repairs
    .filter(({ when }) => meets(pool, when) === true)
    .map(({ setting, to }: Repair): LossRepair => {
      const name = showPath(setting);
      if (to === true) return { is: "switch", setting: name, patch: addSetting(pool.map, setting, true) };
      return { is: "move", setting: name, patch: move(pool.map, loss, lost, setting, to(lost.taints)) };
    });
}

/** The old setting stays if it has more than the taints, or cannot be taken out in the same edit. */
function move(pool: MapValue, loss: Loss, { field, isSpent }: LostSetting, to: Path, data: Data): Patch | undefined {
  const addition = addSetting(pool, to, data);
  if (!addition || !isSpent || !isWrittenIn(pool, field.origin)) return addition;
  const parent = loss.setting.slice(0, -1);
  const [name = "", ...below] = to.slice(parent.length);
  const moved = valueAt(pool, ...parent, name)
    ? ifApart(write(field, { op: "remove" }), addition)
    : write(field, { op: "rename", name, value: nested(below, data) });
  return moved ?? addition;
}

/** An edit of HCL lines up its neighbours anew, so two may change the same text. */
function ifApart(one: Patch | undefined, other: Patch): Patch | undefined {
  const clash = one?.changes.some((change) => other.changes.some((each) => overlap(change, each)));
  return clash ? undefined : combine([one, other]);
}
