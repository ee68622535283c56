import type {
  BulkActionComponent,
  DocumentActionComponent,
  ListFieldLayout,
  ListLayout,
  PanelComponent,
} from '@strapi/content-manager/strapi-admin';
import { useDocumentRBAC } from '@strapi/strapi/admin';
import { lazy, Suspense, useState, type FC } from 'react';
import { useIntl } from 'react-intl';

import type { RestrictionRequest } from '../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/ids';
import { useSource } from './fields/useSource';
import { message } from './message';
import { useRead } from './strapi/requests';

/* The Content Manager calls these for every type, so what they show is loaded only for videos. */

function onDemand<Props extends object>(load: () => Promise<{ default: FC<Props> }>): FC<Props> {
  const Loaded = lazy(load) as unknown as FC<Props>;
  return (props) => <Suspense children={<Loaded {...props} />} />;
}

const LinkPanel = onDemand(() => import('./panels/LinkPanel'));
const StatePanel = onDemand(() => import('./panels/StatePanel'));
const EntryPanel = onDemand(() => import('./panels/EntryPanel'));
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

const ENTRY_POLL_MS = 3000;

const VideosOfEntry: PanelComponent = ({ model: uid, document }) => {
  const { formatMessage } = useIntl();
  const [isWaiting, setWaiting] = useState(false);
  const entry = { uid, documentId: document?.documentId ?? '' };
  const input = uid !== VIDEO_UID && { ...entry, locale: document?.locale ?? undefined };
  const { currentData: found } = useRead('GET /entry', input, {
    entry,
    idleMs: isWaiting ? ENTRY_POLL_MS : 0,
  });
  if (isWaiting !== Boolean(found?.isWaiting)) setWaiting(!isWaiting);
  if (!found) return null;
  return {
    title: formatMessage(message('entry.title')),
    content: <EntryPanel {...found} status={document?.status} />,
  };
};

export const sidePanels = [FillFromLink, FeedState, VideosOfEntry];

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

/** What only its entry can do to a source's video, while that is published and while it is not. */
const LOCKED = { live: ['unpublish', 'delete', 'clone'], down: ['publish', 'clone'] };

export function lockSourcedVideos(Action: DocumentActionComponent): DocumentActionComponent {
  const type = Action.type ?? '';
  if (!Object.values(LOCKED).flat().includes(type)) return Action;
  const Locked: DocumentActionComponent = (props) => {
    const action = Action(props);
    const { document } = props;
    const isLocked =
      document?.sourceEntry && LOCKED[document.status === 'draft' ? 'down' : 'live'].includes(type);
    return action && props.model === VIDEO_UID && isLocked ? { ...action, disabled: true } : action;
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
