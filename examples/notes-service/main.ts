// notes [DATABASE] [PORT]
import { serve } from "./server.ts";
import { Store } from "./store.ts";

const [path = "notes.db", port = "8080"] = process.argv.slice(2);
serve(new Store(path), Number(port));
