// Stack traces name the same functions and lines as Node's, also where calls are inlined.
function frames(error) {
  const own = error.stack.split("\n").filter((line, at) => at === 0 || line.includes("stacks.js"));
  return own.map((line) => line.replace(/\(?(file:)?\S*stacks\.js:(\d+):\d+\)?/, "$2")).join("|");
}

function attempt(action) {
  try {
    action();
  } catch (error) {
    console.log(frames(error));
  }
}

function inner(value) {
  if (value > 0) throw new RangeError("too large", { cause: value });
  return value;
}

function outer(value) {
  return inner(value) + 1;
}

attempt(function direct() {
  outer(1);
});

attempt(function fromTheRuntime() {
  const nothing = [][0];
  nothing.property = 1;
});

class ValidationError extends Error {
  constructor(message) {
    super(message);
    this.name = "ValidationError";
  }
}
attempt(function subclass() {
  throw new ValidationError("bad");
});

function OldError(message) {
  Error.captureStackTrace(this, OldError);
  this.message = message;
}
attempt(function captured() {
  throw new OldError("old");
});

Error.stackTraceLimit = 1;
attempt(function limited() {
  outer(2);
});
Error.stackTraceLimit = 10;

class Probe {
  callers() {
    const usual = Error.prepareStackTrace;
    Error.prepareStackTrace = (_error, sites) => sites;
    const holder = {};
    Error.captureStackTrace(holder);
    const [site] = holder.stack;
    Error.prepareStackTrace = usual;
    return [site.getTypeName(), site.getFunctionName(), site.getLineNumber(), site.isToplevel()];
  }
}
console.log(new Probe().callers());

function runaway(depth) {
  return runaway(depth + 1) + 1;
}
for (let round = 0; round < 2; round++) {
  try {
    runaway(0);
  } catch (error) {
    console.log(error instanceof RangeError, error.message, error.stack.split("\n").length);
  }
}

const error = new AggregateError(new Set([1, 2]), "many", { cause: "why" });
console.log(Object.getOwnPropertyNames(error), error.errors, String(error), Object.keys(error));
error.stack = "replaced";
console.log(error.stack, delete error.stack, "stack" in error);
