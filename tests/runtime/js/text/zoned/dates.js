import { below, fraction, pick, show, textOf } from "../support/cases.js";

const parts = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const formats = [
  undefined,
  { month: "long", day: "numeric", year: "numeric" },
  { weekday: "short", month: "short", day: "2-digit" },
  { hour: "2-digit", minute: "2-digit" },
  { hour12: false, timeZone: "UTC" },
  { month: "long", year: "numeric" },
  { weekday: "long" },
  { year: "2-digit", month: "2-digit", day: "2-digit" },
];
const plainSpaces = (text) => text.replace(/\u202f/g, " ");

for (let round = 0; round < 1000; round++) {
  const far = new Date((fraction() - 0.5) * 10 ** below(18));
  show(
    +far,
    () => far.toISOString(),
    () => far.toUTCString(),
    () => Date.parse(far.toISOString()),
    () => parts.map((part) => far[`getUTC${part}`]()),
  );

  const date = new Date(
    1990 + below(60),
    pick([2, 3, 9, 10, below(14)]),
    below(33),
    below(4),
    below(60),
  );
  const format = pick(formats);
  show(
    +date,
    () => date.toString(),
    () => Date.parse(date.toString()),
    () => [date.getDay(), date.getTimezoneOffset(), ...parts.map((part) => date[`get${part}`]())],
    ...["toLocaleString", "toLocaleDateString", "toLocaleTimeString"].map(
      (name) => () => plainSpaces(date[name]("en-US", format)),
    ),
    () =>
      date[`set${pick(["", "UTC"])}${pick(parts.slice(1))}`](
        below(80) - 10,
        pick([below(40), 1.5, NaN]),
      ),
  );
}

const pieces = [
  "2021",
  "1999-12-31",
  "2024-02",
  "03",
  "7",
  "31",
  "/",
  "-",
  " ",
  " ",
  " ",
  ",",
  ".",
  "T",
  "10:30",
  "24:00",
  ":15",
  ".1234",
  "Z",
  " GMT",
  "+0100",
  "-05:00",
  " PST",
  " pm",
  "Mar ",
  "december ",
  "Tue ",
  "(note)",
];
for (let round = 0; round < 6000; round++) {
  const text = pick(["2021-03-14", "Mar 14 2021 ", "3/14/21 ", ""]) + textOf(pieces, 4);
  // Before the zones were standardised, their offsets depend on the version of the database.
  show(text, () => (Date.parse(text) < 0 ? "early" : Date.parse(text)));
}
