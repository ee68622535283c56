import type {
  BulkActionComponent,
  DocumentActionComponent,
  ListFieldLayout,
  ListLayout,
  PanelComponent,
} from '@strapi/content-manager/strapi-admin';
import { useDocumentRBAC } from '@strapi/strapi/admin';
import { lazy, Suspense } from 'react';
import { useIntl } from 'react-intl';

import type { RestrictionRequest } from '../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/ids';
import { useSource } from './fields/useSource';
import { message } from './message';

/* The Content Manager calls these for every type, so what they show is loaded only for videos. */

const LinkPanel = lazy(() => import('./panels/LinkPanel'));
const StatePanel = lazy(() => import('./panels/StatePanel'));
const StateCell = lazy(() => import('./list/StateCell'));
const BulkRestriction = lazy(() => import('./list/BulkRestriction'));

const FillFromLink: PanelComponent = ({ model, activeTab }) => {
  const { formatMessage } = useIntl();
  const source = useSource(model === VIDEO_UID);
  if (model !== VIDEO_UID || source || activeTab === 'published') return null;
  return {
    title: formatMessage(message('link.title')),
    content: (
      <Suspense>
        <LinkPanel />
      </Suspense>
    ),
  };
};

const FeedState: PanelComponent = ({ model, document }) => {
  const { formatMessage } = useIntl();
  if (model !== VIDEO_UID) return null;
  const content = (
    <StatePanel documentId={document?.documentId ?? ''} locale={document?.locale ?? null} />
  );
  return { title: formatMessage(message('panel.title')), content: <Suspense>{content}</Suspense> };
};

export const sidePanels = [FillFromLink, FeedState];

export const restrictionAction = (field: RestrictionRequest['field']): BulkActionComponent =>
  function SetRestriction({ model, documents }) {
    const { formatMessage } = useIntl();
    const mayUpdate = useDocumentRBAC('SetRestriction', ({ canUpdateFields }) =>
      canUpdateFields.includes(field)
    );
    if (model !== VIDEO_UID || !mayUpdate) return null;
    return {
      label: formatMessage(message(`bulk.${field}`)),
      variant: 'secondary',
      dialog: {
        type: 'modal',
        title: formatMessage(message(`bulk.${field}`)),
        content: ({ onClose }) => (
          <Suspense>
            <BulkRestriction field={field} documents={documents} onClose={onClose} />
          </Suspense>
        ),
      },
    };
  };

const WRITES = ['update', 'publish', 'unpublish', 'discard', 'delete', 'clone'];

export function lockSourcedVideos(Action: DocumentActionComponent): DocumentActionComponent {
  if (!WRITES.includes(Action.type ?? '')) return Action;
  const Locked: DocumentActionComponent = (props) => {
    const action = Action(props);
    return action && props.model === VIDEO_UID && props.document?.sourceEntry
      ? { ...action, disabled: true }
      : action;
  };
  return Object.assign(Locked, Action);
}

interface ListView {
  displayedHeaders: ListFieldLayout[];
  layout: ListLayout;
}

export function addStateColumn(view: ListView): ListView {
  if (!(PLUGIN_ID in view.layout.options)) return view;
  const column: ListFieldLayout = {
    name: 'feedState',
    // The list takes a message here, though its type says a string.
    label: message('state.column') as unknown as string,
    attribute: { type: 'custom' },
    searchable: false,
    sortable: false,
    cellFormatter: ({ documentId }) => (
      <Suspense>
        <StateCell documentId={documentId} />
      </Suspense>
    ),
  };
  return { ...view, displayedHeaders: [...view.displayedHeaders, column] };
}
