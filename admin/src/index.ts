import type { ContentManagerPlugin } from '@strapi/content-manager/strapi-admin';
import { Play } from '@strapi/icons';
import type { StrapiApp } from '@strapi/strapi/admin';

import { actionId } from '../../server/src/shared/api';
import { INPUTS, type Input } from '../../server/src/shared/fields/inputs';
import { PLUGIN_ID } from '../../server/src/shared/ids';
import { lockSourcedVideos, sidePanels } from './edit-view';
import { addStateColumn, FindByRights, namingSourcedVideos, rightsActions } from './list-view';
import { message } from './message';

export default {
  register(app: StrapiApp): void {
    for (const name of Object.keys(INPUTS) as Input[]) {
      app.customFields.register({
        name,
        pluginId: PLUGIN_ID,
        type: INPUTS[name],
        intlLabel: message(`input.${name}`),
        intlDescription: message('input.description'),
        components: { Input: async () => ({ default: (await import('./fields')).inputs[name] }) },
      });
    }
    app.addMenuLink({
      to: `plugins/${PLUGIN_ID}`,
      icon: Play,
      intlLabel: message('plugin.name'),
      permissions: [{ action: actionId('read'), subject: null }],
      Component: () => import('./pages/FeedsPage'),
    });
    app.addSettingsLink('global', {
      id: PLUGIN_ID,
      to: PLUGIN_ID,
      intlLabel: message('plugin.name'),
      permissions: [{ action: actionId('settings'), subject: null }],
      Component: () => import('./pages/settings/SettingsPage'),
    });
    app.registerPlugin({ id: PLUGIN_ID, name: PLUGIN_ID });
  },

  bootstrap(app: Pick<StrapiApp, 'getPlugin' | 'registerHook'>): void {
    const manager = app.getPlugin('content-manager').apis as unknown as ContentManagerPlugin;
    manager.addEditViewSidePanel(sidePanels);
    manager.addBulkAction((actions) => [...actions.map(namingSourcedVideos), ...rightsActions]);
    app
      .getPlugin('content-manager')
      .injectComponent('listView', 'actions', { name: PLUGIN_ID, Component: FindByRights });
    manager.addDocumentAction((actions) => actions.map(lockSourcedVideos));
    app.registerHook('Admin/CM/pages/ListView/inject-column-in-table', addStateColumn);
  },
};
