/** The entry point of `worker.js`, which does all of the explorer's work: one call at a time. */
import { buildOn, createJob } from "../api/calls.ts";
import { BuildError } from "../api/contract.ts";
import { BrowserHost } from "../host/browser/host.ts";
import { onMessage, sendMessage } from "../host/browser/worker-scope.ts";
import { optionsOf } from "../inspect/builds.ts";
import { inspect } from "../inspect/inspect.ts";
import { Listings } from "../inspect/listings.ts";
import type { Call, Reply, Services } from "../inspect/model.ts";
import { lowerFile, tryPass } from "../inspect/playground.ts";
import type { Runner } from "../inspect/running/run.ts";
import { separatePassNames } from "../opt/optimize.ts";
import { isStackOverflow, QuernError } from "../source/error.ts";
import { PART_LOADERS } from "./parts.ts";

const reply = sendMessage<Reply>;

class Inspector implements Services {
  readonly host = new BrowserHost(new URL(".", import.meta.url), PART_LOADERS);
  private readonly listings = new Listings();
  private runner: Runner | undefined = undefined;

  inspect: Services["inspect"] = (request) => inspect(this.host, this.listings, request);

  executable: Services["executable"] = async ({ program }) => {
    const options = optionsOf(program);
    const bytes = buildOn(this.host, options).output;
    const { programName, target } = createJob(options, this.host.system);
    return { name: programName + (target.cpu === "wasm32" ? ".wasm" : ""), bytes };
  };

  lower: Services["lower"] = async ({ program, file }) => ({
    text: lowerFile(this.host, program, file),
    passes: separatePassNames().sort(),
  });

  tryPass: Services["tryPass"] = async ({ text, pass }) => tryPass(text, pass);

  run: Services["run"] = async (request, send) => {
    // Otherwise the link would be the first to want it, and the whole build would start again.
    await this.host.fetchPart("vm");
    this.runner ??= (await import("./runner.ts")).createRunner(this.host);
    return this.runner.run(request, send);
  };
}

function describeFailure(error: unknown): string {
  if (error instanceof QuernError || error instanceof BuildError) return error.message;
  if (isStackOverflow(error)) return "the program nests too deeply for a browser";
  return `internal error: ${error}`;
}

const inspector = new Inspector();

onMessage<Call>(async ({ service, request }) => {
  // A call's request is of its own service's type, which the union cannot say.
  const serve = inspector[service] as (
    request: unknown,
    send: Parameters<Services["run"]>[1],
  ) => Promise<unknown>;
  try {
    reply({
      result: await inspector.host.withParts(() => serve(request, (events) => reply({ events }))),
    });
  } catch (error) {
    reply({ failure: describeFailure(error) });
  }
});
