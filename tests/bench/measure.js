const { setTimeout: sleep } = require('node:timers/promises');

const { buildsIn, pathOf } = require('../support/feeds');

const GC = { execArgv: ['--expose-gc'] };

/** Times `work`. CPU, the longest stall and memory growth are the server's. */
async function measure(app, work, { collect } = {}) {
  await app.run(({ logs }, collect) => {
    if (collect) globalThis.gc();
    logs.length = 0;
    const probe = {
      cpu: process.cpuUsage(),
      rss: process.memoryUsage.rss(),
      peak: 0,
      stall: 0,
      tick: performance.now(),
    };
    probe.sample = () => {
      probe.stall = Math.max(probe.stall, performance.now() - probe.tick);
      probe.peak = Math.max(probe.peak, process.memoryUsage.rss() - probe.rss);
      probe.tick = performance.now();
    };
    probe.timer = setInterval(probe.sample, 5);
    globalThis.probe = probe;
  }, collect);
  const start = performance.now();
  const result = await work();
  const wall = performance.now() - start;
  const { logs, ...figures } = await app.run(({ logs }) => {
    const { probe } = globalThis;
    const { user, system } = process.cpuUsage(probe.cpu);
    clearInterval(probe.timer);
    probe.sample();
    return {
      cpu: (user + system) / 1000,
      stall: probe.stall,
      megabytes: probe.peak / 2 ** 20,
      logs,
    };
  });
  const errors = logs.filter((line) => line.startsWith('error'));
  if (errors.length) throw new Error(errors.join('\n'));
  return { ...figures, wall, result, builds: buildsIn(logs).length };
}

const middle = (numbers) => [...numbers].sort((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The median of several runs. `pause` lets background work end between them. */
async function median(app, times, work, pause = 0) {
  const runs = [];
  for (let n = 0; n < times; n++) {
    runs.push(await measure(app, () => work(n)));
    await sleep(pause);
  }
  const of = (name) => middle(runs.map((run) => run[name]));
  return { cpu: of('cpu'), wall: of('wall'), stall: of('stall'), builds: of('builds') };
}

/** The median wall time of each of several things that take turns, so all meet the same conditions. */
async function inTurns(times, works, pause = 0) {
  const walls = works.map(() => []);
  for (let n = 0; n < times; n++) {
    for (const [at, work] of works.entries()) {
      const start = performance.now();
      await work(n);
      walls[at].push(performance.now() - start);
      if (pause) await sleep(pause);
    }
  }
  return walls.map(middle);
}

/** The mean of many runs of something too quick to time singly, after as many to warm up. */
async function mean(app, times, work) {
  const repeat = async (from) => {
    for (let n = from; n < from + times; n++) await work(n);
  };
  await repeat(times);
  const { cpu, wall, stall } = await measure(app, () => repeat(0));
  return { cpu: cpu / times, wall: wall / times, stall };
}

async function get(app, path, options, expected = 200) {
  const response = await app.get(path, options);
  if (response.status !== expected) throw new Error(`${path} answered ${response.status}`);
  return response;
}

/** Fetches every file of a sitemap, or every page of an mRSS feed. Gives their paths. */
async function crawl(app, start) {
  const paths = [start];
  for (const path of paths) {
    const response = await get(app, path);
    if (path !== start && !start.includes('mrss')) continue;
    const links = response.text.matchAll(/(?:<sitemap><loc>|rel="next" href=")([^<"]+)/g);
    // Cloned, because a match keeps its whole page alive.
    paths.push(...[...links].map(([, url]) => structuredClone(pathOf(url))));
  }
  return paths;
}

module.exports = { GC, measure, median, inTurns, mean, middle, get, crawl };
