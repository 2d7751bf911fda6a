/** The script of a worker thread. */
import { loadBundle } from "./load-bundle.ts";

loadBundle("quern").bundle.serveWorker();
