import { isDeepStrictEqual } from 'node:util';

import { addTasks, finishTasks, startWorker, workOn } from '../../jobs/tasks';
import type { App } from '../../settings';
import { withoutExpiringSignature, type Asset } from '../../shared';
import { FILE_UID } from '../../strapi/plugins';
import { inBatches } from '../../util/batches';
import { readFacts, saveFact } from '../facts';
import { subjectOfAsset, type Fate } from './fates';
import { followAssets, turnIntoPaths } from './rewrite';

// In a small catalogue the feeds have followed by the time that the library answers.
const LONGEST_WAIT_MS = 500;

interface LibraryFile extends Asset {
  id: number;
  formats?: Record<string, Asset> | null;
}

interface Event {
  params: { where?: object };
  state: { before?: LibraryFile[] };
  result?: LibraryFile | null;
}

const asAsset = ({ url, mime, size, width, height }: Asset): Asset => ({
  url: withoutExpiringSignature(String(url)),
  mime,
  size,
  width,
  height,
});

/** Each size of an image has a URL of its own. One that the new image lacks gives way to the image itself. */
function fatesOf(before: LibraryFile, after?: LibraryFile): Fate[] {
  const sizes = Object.entries(before.formats ?? {}).map(
    ([name, size]) => [size, after?.formats?.[name] ?? after] as const
  );
  return [[before, after] as const, ...sizes].flatMap(([old, current]) => {
    const [was, now] = [asAsset(old), current && asAsset(current)];
    return isDeepStrictEqual(was, now)
      ? []
      : { was: was.url, now, isReplaced: was.size !== now?.size };
  });
}

/** Makes videos follow the files that they name, however those are changed through `strapi.db`. */
export function followLibrary(app: App): void {
  const { strapi, settings, background } = app;
  const filesWhere = (where?: object): Promise<LibraryFile[]> =>
    strapi.db
      .query(FILE_UID)
      .findMany({ where, select: ['id', 'url', 'mime', 'size', 'width', 'height', 'formats'] });

  async function record(fates: Fate[]): Promise<void> {
    const tasks = fates.map(({ was }) => ({
      subject: subjectOfAsset(was, settings.bases),
      detail: was,
    }));
    const earlier = await readFacts<Fate>(
      strapi,
      tasks.map(({ subject }) => subject)
    );
    for (const [at, { subject }] of tasks.entries()) {
      const { was, before = [] } = earlier.get(subject) ?? fates[at];
      await saveFact(strapi, subject, {
        ...fates[at],
        before: [...new Set([...before, was])].slice(-20),
      });
    }
    await addTasks(strapi, 'asset', tasks);
  }

  async function before({ params, state }: Event): Promise<void> {
    state.before = await filesWhere(params.where);
  }

  async function after({ state }: Event): Promise<void> {
    let isAnyChanged = false;
    for await (const batch of inBatches(state.before ?? [], 500)) {
      const current = new Map(
        (await filesWhere({ id: batch.map(({ id }) => id) })).map((file) => [file.id, file])
      );
      const fates = batch.flatMap((file) => fatesOf(file, current.get(file.id)));
      await record(fates);
      isAnyChanged ||= fates.length > 0;
    }
    if (!isAnyChanged || strapi.db.inTransaction()) return;
    await Promise.race([
      workOn(strapi, 'asset'),
      background.sleep(LONGEST_WAIT_MS).catch(() => undefined),
    ]);
  }

  /** A provider that keeps the names of files may use a deleted one's URL again. */
  async function afterCreate({ result }: Event): Promise<void> {
    if (!result?.url) return;
    const subjects = [result, ...Object.values(result.formats ?? {})].map(({ url }) =>
      subjectOfAsset(url, settings.bases)
    );
    for (const subject of (await readFacts(strapi, subjects)).keys()) {
      await saveFact(strapi, subject);
    }
  }

  const hooks = {
    afterCreate,
    beforeUpdate: before,
    afterUpdate: after,
    beforeUpdateMany: before,
    afterUpdateMany: after,
    beforeDelete: before,
    afterDelete: after,
    beforeDeleteMany: before,
    afterDeleteMany: after,
  };
  strapi.db.lifecycles.subscribe({ models: [FILE_UID], ...hooks });

  startWorker(app, {
    kind: 'asset',
    most: 100,
    async work(tasks) {
      await followAssets(
        app,
        new Map(tasks.map(({ subject, detail }) => [subject, String(detail)]))
      );
      await finishTasks(strapi, tasks);
    },
  });
  startWorker(app, {
    kind: 'paths',
    most: 1,
    async work(tasks) {
      // From the task, since this instance may not have the new settings yet.
      const [bases, formerUrls] = JSON.parse(String(tasks[0].detail));
      await turnIntoPaths(app, bases, formerUrls);
      await finishTasks(strapi, tasks);
    },
  });
}
