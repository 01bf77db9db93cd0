// Runs a built program with the paths of Windows: node windows.cjs FOLDER CWD PROGRAM [ARGUMENT...]
// FOLDER/c stands for the drive C:, and FOLDER/unc/host/share for \\host\share. The file system itself stays this one.
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const { win32 } = path;
const [folder, cwd, program, ...args] = process.argv.slice(2);

/** The functions that take paths, and how many each takes. */
const PATHS = { rename: 2, link: 2, copyFile: 2 };
for (const name of "access chmod chown exists lstat mkdir open readFile readdir readlink rm stat unlink writeFile".split(
  " ",
))
  PATHS[name] = 1;

function toLocal(name) {
  if (typeof name !== "string") return name;
  const whole = win32.resolve(name);
  const { root } = win32.parse(whole);
  const top = root.startsWith("\\\\") ? `unc${root}` : `${root[0]}\\`;
  return path.join(folder, ...(top.toLowerCase() + whole.slice(root.length)).split("\\"));
}

/** As Windows itself does, it gives the drive letter in upper case. */
function realpathNative(name) {
  const [top, ...rest] = path.relative(folder, fs.realpathSync.native(toLocal(name))).split(path.sep);
  return win32.join(top === "unc" ? `\\\\${rest.splice(0, 2).join("\\")}\\` : `${top.toUpperCase()}:\\`, ...rest);
}

const windowsFs = { ...fs };
for (const [name, count] of Object.entries(PATHS)) {
  windowsFs[`${name}Sync`] = (...all) => fs[`${name}Sync`](...all.slice(0, count).map(toLocal), ...all.slice(count));
}
windowsFs.realpathSync = Object.assign((name) => (fs.statSync(toLocal(name)), win32.resolve(name)), {
  native: realpathNative,
});

const load = Module._load;
Module._load = (request, ...rest) => {
  if (/^(node:)?path$/.test(request)) return win32;
  return /^(node:)?fs$/.test(request) ? windowsFs : load(request, ...rest);
};
Object.defineProperty(process, "platform", { value: "win32" });
process.cwd = () => cwd;
process.argv = [process.argv[0], program, ...args];
require(program);
