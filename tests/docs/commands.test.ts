// Runs the commands of each page, in order, in a small project that has Quern installed.
// A block of code whose first line is a comment with a file's name is saved under that name.
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project, ROOT } from "../support/quern.ts";
import { DEVELOPMENT, PAGES } from "./pages.ts";

const TOOLS = "make cmake meson ninja ccache distcc gcc gdb qemu-aarch64 qemu-riscv64".split(" ");
const FILES = join(import.meta.dirname, "files");

/** It has the files in `files/common`, and over them those in the folder of the page's name. */
function projectFor(page) {
  const made = project();
  for (const folder of ["common", basename(page, ".md")].map((name) => join(FILES, name)))
    if (existsSync(folder)) cpSync(folder, made.folder, { recursive: true });
  mkdirSync(made.path("node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, made.path("node_modules/quern"));
  cpSync(join(ROOT, "examples"), made.path("examples"), { recursive: true });
  for (const folder of [join(ROOT, "bin"), join(FILES, "installed")])
    for (const name of readdirSync(folder))
      symlinkSync(join(folder, name), made.path(`node_modules/.bin/${name}`));
  const env = {
    ...process.env,
    PATH: `${made.path("node_modules/.bin")}:${process.env.PATH}`,
    CCACHE_DIR: made.path("ccache"),
    DISTCC_DIR: made.path("distcc"),
    SERVERS: "localhost",
    npm_config_offline: "true",
  };
  const shell = (script, input = "") =>
    made.run("sh", ["-ec", `exec 2>&1\n${script}`], { env, input });
  return { ...made, shell };
}

/** `$ ` starts a command and `> ` a line typed into it. In what it prints, `…` stands for anything. */
function replay(transcript, shell) {
  for (const exchange of transcript.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = exchange.split(/(?<=\n)/);
    const typed = lines.filter((line) => line.startsWith("> ")).map((line) => line.slice(2));
    const printed = lines.filter((line) => !line.startsWith("> ")).join("");
    const pattern = printed.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("…", "[^]*");
    expect(shell(command, typed.join("")).stdout, command).toMatch(new RegExp(`^${pattern}$`));
  }
}

function stepOf({ language, body }) {
  const name = /^\/\/ ([\w-]+\.\w+)\n/.exec(body)?.[1];
  if (name !== undefined) return ({ path }) => writeFileSync(path(name), body);
  if (language === "console") return ({ shell }) => replay(body, shell);
  const isProgram = language === "ts" && body.includes('from "quern";');
  const script = language === "sh" ? body.replace(DEVELOPMENT, "") : "";
  if (!isProgram && script === "") return undefined;
  return ({ shell }) => {
    const { status, stdout } = isProgram ? shell("node --input-type=module", body) : shell(script);
    expect(status, `${body}\n${stdout}`).toBe(0);
  };
}

describeWith(TOOLS, "the commands in", () => {
  for (const { path, blocks } of PAGES) {
    const steps = blocks.map(stepOf).filter(Boolean);
    if (steps.length === 0) continue;
    test(path, () => {
      const made = projectFor(path);
      for (const step of steps) step(made);
    });
  }
});
