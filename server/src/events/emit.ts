import { atomically } from '../db/transactions';
import { addTasks, delayAfter, finishTasks, startWorker, type Task } from '../jobs/tasks';
import type { App } from '../settings';
import { PLUGIN_ID, type ChangeEvent, type Alert } from '../shared';
import { allWebhooks, callWebhook } from '../strapi/webhooks';
import { describeError } from '../util/background';

interface Payloads {
  change: ChangeEvent;
  alert: Alert;
}

// With the pauses between them, this is about a day and a half.
const MOST_TRIES = 9;

const kindOf = (id: string): string => `webhook ${id}`;

async function deliver({ strapi, settings }: App, id: string, task: Task): Promise<void> {
  const { subject: event, detail } = task;
  const webhook = (await allWebhooks(strapi)).find(
    (own) => own.id === id && own.isEnabled && settings.webhooks.includes(id)
  );
  const status = webhook
    ? await callWebhook(strapi, webhook, event, JSON.parse(String(detail)))
    : 200;
  const tries = task.tries + 1;
  const isRetried = status >= 300 && tries < MOST_TRIES;
  if (status >= 300) {
    strapi.log.warn(
      `[${PLUGIN_ID}] The webhook "${webhook?.name}" did not take ${event} (${status}). It is ${isRetried ? 'sent again later' : 'given up'}.`
    );
  }
  await atomically(strapi, async () => {
    if (isRetried) {
      await addTasks(strapi, kindOf(id), [{ ...task, tries, delayMs: delayAfter(tries) }]);
    }
    await finishTasks(strapi, [task]);
  });
}

/** Each webhook has its own queue, so that a slow one delays no other. Call it again when they may have changed. */
export function startDelivering(app: App): void {
  for (const id of app.settings.webhooks) {
    startWorker(app, {
      kind: kindOf(id),
      most: 1,
      isSlow: true,
      work: ([task]) => deliver(app, id, task),
    });
  }
}

/** On Strapi's event hub, and to the chosen webhooks. */
export async function emit<Name extends keyof Payloads>(
  app: App,
  name: Name,
  payload: Payloads[Name]
): Promise<void> {
  const { strapi, settings } = app;
  const event = `${PLUGIN_ID}.${name}`;
  startDelivering(app);
  for (const id of settings.webhooks) {
    await addTasks(strapi, kindOf(id), [{ subject: event, detail: JSON.stringify(payload) }]);
  }
  await strapi.eventHub.emit(event, payload).catch((error: unknown) => {
    strapi.log.error(`[${PLUGIN_ID}] A listener of ${event} failed: ${describeError(error)}`);
  });
}
