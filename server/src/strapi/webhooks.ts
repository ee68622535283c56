import type { Core } from '@strapi/strapi';
import type { Webhook } from '../shared';

/* Strapi's form offers only its own events, so the plugin hands its own to the runner itself. */

export async function allWebhooks(strapi: Core.Strapi): Promise<Webhook[]> {
  const webhooks: Webhook[] = await strapi.get('webhookStore').findWebhooks();
  return webhooks.map((webhook) => ({ ...webhook, id: String(webhook.id) }));
}

/** Posts as Strapi does, with the webhook's headers. A request that failed gives 500. */
export async function callWebhook(
  strapi: Core.Strapi,
  webhook: Webhook,
  event: string,
  payload: object
): Promise<number> {
  return (await strapi.get('webhookRunner').run(webhook, event, payload)).statusCode;
}
