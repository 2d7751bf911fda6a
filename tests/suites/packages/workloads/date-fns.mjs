import { addBusinessDays, format, formatDistance, parseISO } from "date-fns";

const start = parseISO("2020-02-27T10:00:00");
for (let days = 0; days < 900; days += 37)
  console.log(
    format(addBusinessDays(start, days), "PPPPpp 'week' I"),
    formatDistance(addBusinessDays(start, days), start),
  );
