import { emit } from '../events/emit';
import type { Jobs } from '../jobs/jobs';
import { startAwaited, whenFree, type Schedule } from '../jobs/schedules';
import { PLUGIN_ID, type CheckResult } from '../shared';
import { checkAll, type Checking } from '.';
import { isReal } from './symptom';

/* The checks that no editor starts: from code, and on schedule. */

type Runner = Checking & { jobs: Jobs };

const MOST_FINDINGS = 100_000;

export async function runCheck(app: Runner): Promise<CheckResult> {
  const findings: CheckResult['findings'] = [];
  const counts = await whenFree(app, () =>
    startAwaited<'check'>(app.jobs, 'check', (progress) =>
      checkAll(app, progress, {
        onChecked(all) {
          const found = all.flatMap(({ ref, findings }) =>
            findings.map(({ field, url, code }) => ({ ...ref, field, url, code }))
          );
          findings.push(...found.slice(0, MOST_FINDINGS - findings.length));
        },
      })
    )
  );
  return { ...counts, findings };
}

const startWatching = (app: Runner, notSince: number): Promise<unknown> =>
  app.jobs.tryStart<'check'>(
    'check',
    async (progress) => {
      let count = 0;
      const codes = new Set<string>();
      try {
        return await checkAll(app, progress, {
          onChecked(_, worse) {
            count += worse.length;
            for (const { code } of worse.flatMap(({ findings }) => findings.filter(isReal))) {
              codes.add(code);
            }
          },
        });
      } finally {
        // Also when it is cut short, since the next run will not find these new.
        if (count) {
          const message = `${count === 1 ? '1 video has' : `${count} videos have`} a new problem: ${[...codes].join(', ')}. See Video feeds in the admin panel.`;
          app.strapi.log.warn(`[${PLUGIN_ID}] ${message}`);
          await emit(app, 'alert', { kind: 'check', name: 'checks', message });
        }
      }
    },
    notSince
  );

export function checkSchedules(app: Runner): Schedule[] {
  const { everyHours } = app.settings.checks;
  return everyHours
    ? [
        {
          name: 'checks',
          everyMs: everyHours * 3_600_000,
          start: (notSince) => startWatching(app, notSince),
        },
      ]
    : [];
}
