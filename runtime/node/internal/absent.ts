/** Stands for each of Node's modules that Quern lacks. */
export default {};
