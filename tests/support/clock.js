const inMs = (ms) => new Date(Date.now() + ms).toISOString();

/** Stops the server's clocks at `time`, so that a test never races them. Regenerating waits too. */
const stopClock = (app, time) =>
  app.run((_, time) => {
    globalThis.runningClocks ??= [Date.now, performance.now];
    const uptime = performance.now();
    [Date.now, performance.now] = [() => time, () => uptime];
  }, time);

const startClock = (app) =>
  app.run(() => void ([Date.now, performance.now] = globalThis.runningClocks));

module.exports = { inMs, stopClock, startClock };
