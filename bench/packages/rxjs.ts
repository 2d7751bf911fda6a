// Sends numbers through a pipeline of observables.
import { of } from "./node_modules/rxjs/src/internal/observable/of.ts";
import { range } from "./node_modules/rxjs/src/internal/observable/range.ts";
import { bufferCount } from "./node_modules/rxjs/src/internal/operators/bufferCount.ts";
import { filter } from "./node_modules/rxjs/src/internal/operators/filter.ts";
import { map } from "./node_modules/rxjs/src/internal/operators/map.ts";
import { mergeMap } from "./node_modules/rxjs/src/internal/operators/mergeMap.ts";
import { scan } from "./node_modules/rxjs/src/internal/operators/scan.ts";

let sum = 0;
for (let round = 0; round < 100; round++) {
  range(round, 20_000)
    .pipe(
      map((number) => number * 3),
      filter((number) => number % 7 !== 0),
      bufferCount(8),
      mergeMap((numbers) => of(numbers[0], numbers.length)),
      scan((total, number) => (total + number) % 1009, 0),
    )
    .subscribe((total) => {
      sum += total;
    });
}
console.log(sum);
