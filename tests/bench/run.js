// Runs the named sections, or all, and writes their tables into docs/performance.md.
const { benchArticles } = require('./articles');
const { benchBulk } = require('./bulk');
const { benchFeeds } = require('./feeds');
const { benchInterfaces } = require('./interfaces');
const { benchPartners } = require('./partners');
const { writeSection } = require('./report');

const { POSTGRES_URL } = process.env;

const DATABASES = { SQLite: '', ...(POSTGRES_URL && { PostgreSQL: POSTGRES_URL }) };
const SECTIONS = {
  'feeds-sqlite': () => benchFeeds(''),
  'bulk-sqlite': () => benchBulk(''),
  interfaces: benchInterfaces,
  articles: () => benchArticles(DATABASES),
  partners: () => benchPartners(DATABASES),
  ...(POSTGRES_URL && {
    'feeds-postgres': () => benchFeeds(POSTGRES_URL),
    'bulk-postgres': () => benchBulk(POSTGRES_URL),
  }),
};

async function main(names) {
  for (const name of names.length ? names : Object.keys(SECTIONS)) {
    if (!SECTIONS[name]) {
      throw new Error(
        `Choose from: ${Object.keys(SECTIONS).join(', ')}. PostgreSQL needs POSTGRES_URL.`
      );
    }
    const markdown = await SECTIONS[name]();
    console.log(`\n${name}\n${markdown}`);
    await writeSection(name, markdown);
  }
}

main(process.argv.slice(2));
