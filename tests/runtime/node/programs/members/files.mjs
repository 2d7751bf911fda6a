import fs from "node:fs";
import os from "node:os";
import { promisify } from "node:util";
import { show, showLater } from "../shared/show.mjs";

const [user, group] = [process.getuid(), process.getgid()];
const brief = (value) => (value instanceof fs.Stats ? [value.mode, value.size] : value);

/** Each is tried in all three styles, in a folder of its own. */
const STEPS = [
  ["mkdir", "in"],
  ["appendFile", "in/a", "abcdef"],
  ["access", "in/a", fs.constants.X_OK],
  ["chmod", "in/a", 0o640],
  ["chown", "in/a", user, group],
  ["link", "in/a", "hard"],
  ["symlink", "in/a", "soft"],
  ["lchown", "soft", user, group],
  ["lutimes", "soft", 1, 2],
  ["utimes", "absent", 1, 2],
  ["lstat", "soft"],
  ["readlink", "soft"],
  ["realpath", "/usr/../etc"],
  ["truncate", "hard", 3],
  ["copyFile", "soft", "copy"],
  ["stat", "copy"],
  ["cp", "in", "out", { recursive: true }],
  ["rename", "copy", "moved"],
  ["unlink", "hard"],
  ["rmdir", "in"],
  ["rm", "in", { recursive: true }],
  ["mkdtemp", "absent/"],
  ["readdir", "."],
];

const STYLES = {
  sync:
    (name) =>
    async (...values) =>
      fs[`${name}Sync`](...values),
  callback: (name) => promisify(fs[name]),
  promise: (name) => fs.promises[name],
};

async function useDescriptor(style) {
  const file = fs.openSync("moved", "r+");
  await style("writev")(file, [Buffer.from("12"), Buffer.from("345")], 1);
  const steps = [["fchmod", 0o600], ["ftruncate", 5], ["futimes", 1, 2], ["fsync"], ["fdatasync"]];
  for (const [name, ...values] of steps) await style(name)(file, ...values);
  const status = await style("fstat")(file);
  console.log(brief(status), status.mtimeMs, fs.readFileSync("moved", "utf8"));
  await style("close")(file);
}

export async function files() {
  const home = fs.mkdtempSync(`${os.tmpdir()}/members`);
  for (const [folder, style] of Object.entries(STYLES)) {
    fs.mkdirSync(`${home}/${folder}`);
    process.chdir(`${home}/${folder}`);
    for (const [name, ...values] of STEPS)
      console.log(name, await style(name)(...values).then(brief, (error) => error.code));
    if (folder !== "promise") await useDescriptor(style);
  }
  const folder = fs.opendirSync("out");
  const entry = folder.readSync();
  show(
    () => [entry instanceof fs.Dirent, entry.isFIFO(), entry.isSocket(), entry.isBlockDevice()],
    () => [folder.readSync(), folder.closeSync(), fs.statSync("/dev/null").isCharacterDevice()],
  );
  await showLater(
    () => new Promise((resolve) => fs.exists("moved", resolve)),
    () => new fs.ReadStream("moved", "utf8").toArray(),
  );
  fs.rmSync(home, { recursive: true });
}
