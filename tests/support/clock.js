const inMs = (ms) => new Date(Date.now() + ms).toISOString();

/**
 * Stops the server's clocks at `time`, so that a test never races them. Regenerating waits too.
 * The server takes `elapsed` milliseconds to have passed.
 */
const stopClock = (app, time, elapsed = 0) =>
  app.run(
    (_, [time, elapsed]) => {
      globalThis.runningClocks ??= [Date.now, performance.now];
      const uptime = performance.now() + elapsed;
      [Date.now, performance.now] = [() => time, () => uptime];
    },
    [time, elapsed]
  );

/** Stops the date alone, so that the server's timers and its regenerating go on. */
const holdDate = (app, time) =>
  app.run((_, time) => {
    globalThis.runningClocks ??= [Date.now, performance.now];
    Date.now = () => time;
  }, time);

const startClock = (app) =>
  app.run(() => void ([Date.now, performance.now] = globalThis.runningClocks));

module.exports = { inMs, stopClock, holdDate, startClock };
