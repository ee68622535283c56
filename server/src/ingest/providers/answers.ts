import { isDeepStrictEqual } from 'node:util';

import { atomically } from '../../db/transactions';
import {
  addTasks,
  delayAfter,
  finishTasks,
  startWorker,
  tasksAbout,
  type Task,
} from '../../jobs/tasks';
import type { AppWithClient } from '../../outbound/client';
import type { App } from '../../settings';
import { PROVIDERS, recognise, type Recognised, type Unchecked } from '../../shared';
import { hashToText } from '../../util/hash';
import { readFacts, saveFact, toSubject } from '../facts';
import { announceChange, isUsed } from '../sources/uses';
import { askProvider } from './oembed';

/* What providers have said of the videos in sources. No save waits for one. */

const GAP_MS = 200;
const LONGEST_PAUSE_MS = 3_600_000;
const ASK_AGAIN_MS = 7 * 86_400_000;

export interface Answer {
  /** The last good ones. Absent until there have been any. */
  fields?: Unchecked;
  /** The provider says that the video is private or gone. */
  isRefused?: true;
  /** A hash of the settings that it was asked under. */
  terms: string;
}

export const subjectOfLink = ({ oembed }: Recognised): string =>
  toSubject(`link ${oembed?.watchUrl}`);

const termsOf = ({ settings }: App, { id }: Recognised): string =>
  hashToText(
    String(
      id === 'youtube'
        ? settings.youtubeApiKey
        : settings.bases[id === 'dailymotion' ? 'dailymotionPlayer' : 'siteUrl']
    ),
    6
  );

export const answersTo = ({ strapi }: App, links: Recognised[]): Promise<Map<string, Answer>> =>
  readFacts<Answer>(strapi, links.map(subjectOfLink));

/** Has those asked after the commit that have not been yet. */
export async function askLater(
  app: App,
  links: Recognised[],
  answers: Map<string, Answer>
): Promise<void> {
  const unasked = links.filter(
    (link) => answers.get(subjectOfLink(link))?.terms !== termsOf(app, link)
  );
  for (const id of new Set(unasked.map((link) => link.id))) {
    const own = new Map(
      unasked
        .filter((link) => link.id === id)
        .map((link) => [subjectOfLink(link), link.oembed?.watchUrl])
    );
    await addTasks(
      app.strapi,
      `ask ${id}`,
      [...own].map(([subject, detail]) => ({ subject, detail }))
    );
  }
}

/** Gives how long to wait before the next. The one task that it leaves is the next time to ask. */
async function ask(app: AppWithClient, kind: string, task: Task): Promise<number> {
  const { strapi } = app;
  const { subject, detail } = task;
  const tasks = await tasksAbout(strapi, kind, [subject]);
  const link = recognise(String(detail));
  if (!link || !(await isUsed(strapi, subject))) {
    await saveFact(strapi, subject);
    await finishTasks(strapi, tasks);
    return 0;
  }

  const terms = termsOf(app, link);
  const known = async (): Promise<Answer | undefined> =>
    (await answersTo(app, [link])).get(subject);
  // An entry that was being saved as the answer came has asked again. It needs only to be told.
  if (!task.tries && tasks.length > 1 && (await known())?.terms === terms) {
    await atomically(strapi, async () => {
      await announceChange(strapi, [subject]);
      await finishTasks(strapi, [task]);
    });
    return 0;
  }

  const { fields, failure, status = 0, pauseMs = 0 } = await askProvider(app, link);
  const last = await known();
  // A 403 may as well come from a firewall, and so is an outage.
  const isRefused = [400, 401, 404].includes(status) || undefined;
  const isAnswered = status === 200 && (!failure || failure === 'private' || 'title' in fields);
  const answer: Answer = isAnswered
    ? { fields: { ...(failure && last?.fields), ...fields }, terms }
    : { ...last, ...(isRefused && { isRefused }), terms };
  const tries = failure ? Math.max(0, ...tasks.map(({ tries }) => tries)) + 1 : 0;
  await atomically(strapi, async () => {
    const isNew = !isDeepStrictEqual(answer, last);
    if (isNew) await saveFact(strapi, subject, answer);
    // Even the same answer is news to an entry that was being saved when it first came.
    if (isNew || !failure) await announceChange(strapi, [subject]);
    await finishTasks(strapi, tasks);
    await addTasks(strapi, kind, [
      {
        subject,
        detail,
        tries,
        delayMs: tries
          ? Math.max(delayAfter(tries), Math.min(pauseMs, LONGEST_PAUSE_MS))
          : ASK_AGAIN_MS,
      },
    ]);
  });
  return Math.min(Math.max(pauseMs, GAP_MS), LONGEST_PAUSE_MS);
}

/** One request at a time for each provider, so that one which is down holds up no other. */
export function startAsking(app: AppWithClient): void {
  for (const [id, provider] of Object.entries(PROVIDERS)) {
    if (!('oembed' in provider)) continue;
    const kind = `ask ${id}`;
    startWorker(app, {
      kind,
      most: 1,
      isSlow: true,
      work: async ([task]) => app.background.sleep(await ask(app, kind, task)),
    });
  }
}
