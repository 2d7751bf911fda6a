/** Scripts to and from their section of a bytecode file. */
import { Image } from "../../front/ts/image/image.ts";
import { Evaluating } from "../../front/ts/scopes/model.ts";
import { buildSsa } from "../../front/ts/specialise/specialise.ts";
import { asIfAllThrow } from "../../front/ts/stored/format.ts";
import { writeProgram } from "../../front/ts/stored/write.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import type { Session } from "../session.ts";
import { lowerScripts } from "./lower.ts";
import type { Manifest } from "./manifest.ts";

export function storeScripts(
  session: Session,
  manifest: Manifest,
  diagnostics: Diagnostics,
): Uint8Array {
  const image = new Image(manifest.createModule(session.job.target), asIfAllThrow(manifest));
  const program = lowerScripts(session, image, diagnostics, Evaluating.Both);
  return session.timed("store", () => {
    buildSsa(program);
    return writeProgram(program, image);
  });
}
