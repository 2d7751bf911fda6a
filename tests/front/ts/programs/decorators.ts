// Standard decorators, and `accessor`.
function traced(label: string) {
  console.log("evaluate", label);
  return (value: any, context: any) => {
    console.log("apply", label, context.kind, context.name, context.static, context.private);
    context.addInitializer(function (this: unknown) {
      console.log("added", label, typeof this);
    });
    if (context.kind === "field") return (initial: string) => `${initial}+${label}`;
    if (context.kind === "accessor") {
      return {
        get() {
          return `<${value.get.call(this)}>`;
        },
        init: (initial: string) => `${initial}!`,
      };
    }
    if (context.kind === "class")
      return class extends value {
        replaced = true;
      };
    return function (this: unknown, ...rest: unknown[]) {
      return `${label}(${value.apply(this, rest)})`;
    };
  };
}

@traced("class")
class Sample {
  @traced("outer") @traced("inner") method() {
    return this.#hidden();
  }
  @traced("hidden") #hidden() {
    return this.field;
  }
  @traced("static") static make() {
    return "made";
  }
  @traced("getter") get size() {
    return 1;
  }
  @traced("accessor") accessor stored = "stored";
  @traced("first") @traced("second") field = "field";
  accessor plain = 1;
}

const sample = new Sample();
sample.plain++;
console.log(sample.method(), Sample.make(), sample.size, sample.stored, sample.plain, {
  ...sample,
});
