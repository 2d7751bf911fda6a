import { readFileSync } from "node:fs";
import { blake3 } from "@noble/hashes/blake3.js";
import { scrypt } from "@noble/hashes/scrypt.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { sha3_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const bytes = readFileSync("package-lock.json");
for (const hash of [sha256, sha512, sha3_256, blake3]) console.log(bytesToHex(hash(bytes)));
console.log(bytesToHex(scrypt("secret", "salt", { N: 1024, r: 8, p: 1 })));
