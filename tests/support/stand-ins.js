/*
 * Review Workflows and Releases need a licence. These are our own stand-ins, which make the calls
 * that those plugins make. An app takes them as its `src/index.js`.
 */

const { errors } = require('@strapi/utils');

const UID = 'plugin::video-sitemap.video';
const STAGE = 'api::stage.stage';

const STAGE_FILES = {
  'src/api/stage/content-types/stage/schema.json': {
    kind: 'collectionType',
    collectionName: 'stages',
    info: { singularName: 'stage', pluralName: 'stages', displayName: 'Stage' },
    attributes: { name: { type: 'string' } },
  },
};

/** A new video is at "To do", and only one at "Approved" may be published. */
const workflows = {
  register({ strapi }) {
    strapi.contentType(UID).attributes.strapi_stage = {
      type: 'relation',
      relation: 'oneToOne',
      target: STAGE,
      useJoinTable: true,
      visible: false,
    };
  },

  async bootstrap({ strapi }) {
    const stages = [];
    for (const name of ['To do', 'Approved']) {
      stages.push(await strapi.documents(STAGE).create({ data: { name } }));
    }
    const workflow = { stages, stageRequiredToPublish: stages[1] };
    strapi.get('services').set('plugin::review-workflows.workflows', {
      getAssignedWorkflow: async (uid) => (uid === UID ? workflow : null),
    });
    strapi.documents.use(async ({ uid, action, params }, next) => {
      if (uid === UID && action === 'create') params.data.strapi_stage ??= { id: stages[0].id };
      if (uid === UID && action === 'publish') {
        const draft = await strapi.documents(UID).findOne({ ...params, populate: 'strapi_stage' });
        if (draft.strapi_stage?.id !== stages[1].id) {
          throw new errors.ValidationError('Wrong stage');
        }
      }
      return next();
    });
  },
};

/** After each read and write, starts database work of every kind and awaits none of it. */
const unawaitedWork = {
  bootstrap({ strapi }) {
    globalThis.work = { started: 0, ended: 0, announced: [] };
    strapi.eventHub.on('entry.create', async ({ uid, entry }) => {
      if (uid === STAGE) globalThis.work.announced.push(entry.name);
    });

    async function keepBusy() {
      const name = `work${globalThis.work.started++}`;
      await strapi.db.query(STAGE).findMany({ limit: 1 });
      for (let step = 0; step < 5; step++) {
        // A refused save rolls back the transaction that this row may have been made in.
        const { id = 0 } =
          (await strapi.db.query(STAGE).create({ data: { name: 'scratch' } })) ?? {};
        await strapi.db.query(STAGE).update({ where: { id }, data: { name: 'changed' } });
      }
      await new Promise((resolve) => setTimeout(resolve, 200));
      for (const part of 'ab') {
        await strapi.documents(STAGE).create({ data: { name: name + part } });
      }
      globalThis.work.ended++;
    }

    strapi.documents.use(async ({ uid }, next) => {
      const result = await next();
      if (uid !== STAGE) keepBusy();
      return result;
    });
  },
};

const appWith = (name) => ({
  ...STAGE_FILES,
  'src/index.js': `module.exports = require(${JSON.stringify(__filename)}).${name};`,
});

module.exports = { STAGE, workflows, unawaitedWork, appWith };
