const { execFile } = require('node:child_process');
const { promisify } = require('node:util');

test('no seeded hostile file crashes a reader, fills a small heap, or costs more than its size', async () => {
  const script = require.resolve('../support/import-fuzz');
  const { stdout } = await promisify(execFile)(process.execPath, [
    '--max-old-space-size=200',
    script,
    '90',
    '1',
  ]);
  const results = JSON.parse(stdout);
  expect(results).toHaveLength(100);
  // The large file is 8 times the small one. Work that grew as the square would be 64 times.
  expect(results.filter(({ small, large, error }) => error || large > 24 * small + 500)).toEqual(
    []
  );
});
