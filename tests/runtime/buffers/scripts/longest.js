// The last index of the longest typed array is not an array index. Its pages are never touched.
const longest = new Uint8Array(2 ** 32);
const last = longest.length - 1;
longest[last] = 7;
console.log(longest.length, longest[last], longest[`${last}`], last in longest, longest[last + 1]);
