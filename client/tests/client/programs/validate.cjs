// Reads lines of the form [schema's path, value], and prints a line for each: null, or else the value's faults.
const Ajv = require("ajv/dist/2020");
const readline = require("node:readline");

// Formats such as "uint8" only annotate, as the standard has it. The ranges are in the schemas.
const ajv = new Ajv({ validateFormats: false, allowUnionTypes: true });

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [path, value] = JSON.parse(line);
  const validate = ajv.compile(require(path));
  console.log(JSON.stringify(validate(value) ? null : ajv.errorsText(validate.errors)));
});
