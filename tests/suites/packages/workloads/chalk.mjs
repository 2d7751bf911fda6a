import chalk, { Chalk } from "chalk";

const bright = new Chalk({ level: 3 });
console.log(chalk.level, bright.bold.hex("#fa0")(`a ${bright.underline.blue("b\nc")} d`));
