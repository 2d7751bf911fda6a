/** Sorting: the built-in sort on records, strings and numbers, and a quicksort written out. */
import { Random } from "../../examples/random.ts";
import { makeWords } from "./words.ts";

function quicksort(values: number[], low: number, high: number): void {
  while (low < high) {
    const pivot = values[Math.floor((low + high) / 2)];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      [values[left], values[right]] = [values[right], values[left]];
      left++;
      right--;
    }
    quicksort(values, low, right);
    low = left;
  }
}

const random = new Random(19);
const words = makeWords(random, 100_000, 30_000);
const people = words.map((name) => ({ name, age: random.below(90), score: random.next() }));
const picks: (string | number)[] = [];
for (let round = 0; round < 3; round++) {
  const ranked = [...people].sort((one, other) => one.age - other.age || other.score - one.score);
  const numbers = Array.from({ length: 400_000 }, () => random.below(1e9));
  const copy = numbers.slice().sort((one, other) => one - other);
  const doubles = Float64Array.from(numbers).sort();
  quicksort(numbers, 0, numbers.length - 1);
  picks.push(
    ranked[round * 1000].name,
    words.toSorted()[50_000 + round],
    copy[777],
    doubles[777],
    numbers[777],
  );
}
console.log(picks.join(" "));
