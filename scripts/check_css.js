// Checks the syntax, properties and values of style sheets. Usage: node check_css.js FILE...
/* eslint-env node */
const css = require("css-tree");
const fs = require("fs");

for (const file of process.argv.slice(2)) {
  const complain = (line, message) => {
    console.error(`${file}:${line}: ${message}`);
    process.exitCode = 1;
  };
  const onParseError = (error) => complain(error.line, error.message);
  const sheet = css.parse(fs.readFileSync(file, "utf8"), { positions: true, onParseError });
  css.walk(sheet, {
    visit: "Declaration",
    enter({ property, value, loc }) {
      // What a variable holds is known only in the browser.
      if (property.startsWith("--") || css.generate(value).includes("var(")) return;
      const { error } = css.lexer.matchProperty(property, value);
      if (error) complain(loc.start.line, error.message);
    },
  });
}
