// Alice wins at once on an XOR of 0, and otherwise exactly when the count is even.
const [count, ...numbers] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const xor = numbers.reduce((all, number) => all ^ number, 0);
console.log(xor === 0 || count % 2 === 0 ? "true" : "false");
