import type {
  BulkActionComponent,
  DocumentActionComponent,
  ListFieldLayout,
  ListLayout,
  PanelComponent,
} from '@strapi/content-manager/strapi-admin';
import { useDocumentRBAC } from '@strapi/strapi/admin';
import { lazy, Suspense, type FC } from 'react';
import { useIntl } from 'react-intl';

import type { RestrictionRequest } from '../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/ids';
import { useSource } from './fields/useSource';
import { message } from './message';

/* The Content Manager calls these for every type, so what they show is loaded only for videos. */

function onDemand<Props extends object>(load: () => Promise<{ default: FC<Props> }>): FC<Props> {
  const Loaded = lazy(load) as unknown as FC<Props>;
  return (props) => <Suspense children={<Loaded {...props} />} />;
}

const LinkPanel = onDemand(() => import('./panels/LinkPanel'));
const StatePanel = onDemand(() => import('./panels/StatePanel'));
const StateCell = onDemand(() => import('./list/StateCell'));
const BulkRestriction = onDemand(() => import('./list/BulkRestriction'));

const FillFromLink: PanelComponent = ({ model, activeTab }) => {
  const { formatMessage } = useIntl();
  const source = useSource(model === VIDEO_UID);
  if (model !== VIDEO_UID || source || activeTab === 'published') return null;
  return { title: formatMessage(message('link.title')), content: <LinkPanel /> };
};

const FeedState: PanelComponent = ({ model, document }) => {
  const { formatMessage } = useIntl();
  if (model !== VIDEO_UID) return null;
  const content = (
    <StatePanel documentId={document?.documentId ?? ''} locale={document?.locale ?? null} />
  );
  return { title: formatMessage(message('panel.title')), content };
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
          <BulkRestriction field={field} documents={documents} onClose={onClose} />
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
    cellFormatter: ({ documentId }) => <StateCell documentId={documentId} />,
  };
  return { ...view, displayedHeaders: [...view.displayedHeaders, column] };
}
