import { v3, v4, v5, v7, version } from "uuid";

console.log(v5("example.com", v5.DNS), v3("é", v3.URL), version(v4()), version(v7()));
