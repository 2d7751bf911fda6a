import { hoisted, late } from "../imports.mts";

try {
  console.log(hoisted(), late);
} catch (error) {
  console.log(hoisted(), error.message);
}

export let count = 0;
export const increase = () => count++;
export default () => late;
