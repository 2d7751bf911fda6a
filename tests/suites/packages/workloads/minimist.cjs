console.log(
  require("minimist")("-x 3 -abc --no-beep --a.b=1 rest -- -y".split(" "), {
    alias: { x: "size" },
  }),
);
