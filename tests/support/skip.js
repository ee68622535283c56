/** `describe`, or where `need` is missing, one that says so and skips. */
function describeIf(isThere, need) {
  if (isThere) return describe;
  return (name) => {
    process.stderr.write(`Skipped "${name}", which needs ${need}.\n`);
    test.skip(`${name} (needs ${need})`, () => {});
  };
}

module.exports = { describeIf };
