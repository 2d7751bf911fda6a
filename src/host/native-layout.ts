/** Where the package keeps the native executable, and what that is for. */

/** Holds an archive `TARGET.DIGEST.br` for each target that the executable was built for. */
export const NATIVE_FOLDER = "dist/native";
export const NATIVE_EXECUTABLE = `${NATIVE_FOLDER}/quern`;
export const NATIVE_COMMANDS = ["build", "cc", "as", "ld", "ar", "ranlib", "nm", "strip"];
