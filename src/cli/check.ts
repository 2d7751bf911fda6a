import { FORMATS, type Format, printFindings } from "../check/report/print.ts";
import { SourceLines } from "../check/report/source-lines.ts";
import { checkFiles } from "../driver/check/check.ts";
import { applyFlags } from "../driver/flags/parse.ts";
import { oneOf } from "../driver/flags/values.ts";
import { Job } from "../driver/job.ts";
import { Session } from "../driver/session.ts";
import { QuernError } from "../source/error.ts";
import { encodeText } from "../source/text.ts";
import { wantsColour } from "./colour.ts";
import type { Command } from "./command.ts";
import { CHECK_HELP } from "./help.ts";

interface Arguments {
  format: Format;
  compileCommands?: string;
  explain?: boolean;
  /** Files, and flags of `quern cc`. */
  readonly args: string[];
}

export const check: Command = (words, host) => {
  const request = parseArguments(words);
  const job = new Job("cc", host.system);
  applyFlags(job, request.args);
  if (job.queries.includes("--help")) {
    host.writeOutput(CHECK_HELP);
    return 0;
  }
  const findings = checkFiles(request, host);
  const output = job.output ?? "-";
  const hasColour = output === "-" && (job.colour ?? wantsColour(host, host.outputIsTerminal));
  const text = printFindings(findings, request.format, new SourceLines(host), hasColour);
  new Session(job, host).write(output, encodeText(text));
  return findings.some(({ severity }) => severity !== "note") ? 1 : 0;
};

function parseArguments(words: readonly string[]): Arguments {
  const parsed: Arguments = { format: "text", args: [] };
  for (let index = 0; index < words.length; index++) {
    const option = /^(--format|--compile-commands|-p)(?:=(.*))?$/s.exec(words[index]);
    if (option === null) {
      if (words[index] === "--explain") parsed.explain = true;
      else parsed.args.push(words[index]);
      continue;
    }
    const value = option.at(2) ?? words.at(++index);
    if (value === undefined) throw new QuernError(`missing value after '${option[1]}'`);
    if (option[1] === "--format") parsed.format = oneOf("--format", value, FORMATS);
    else parsed.compileCommands = value;
  }
  return parsed;
}
