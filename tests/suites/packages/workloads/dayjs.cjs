const dayjs = require("dayjs");
require("dayjs/locale/fr");

dayjs.extend(require("dayjs/plugin/relativeTime"));
const start = dayjs("2020-01-31T10:00:00");
for (let months = 0; months < 30; months++)
  console.log(
    start.add(months, "month").locale("fr").format("dddd D MMMM YYYY"),
    start.add(months, "week").from(start),
  );
