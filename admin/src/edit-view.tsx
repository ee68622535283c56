import type { DocumentActionComponent, PanelComponent } from '@strapi/content-manager/strapi-admin';
import { useState } from 'react';
import { useIntl } from 'react-intl';
import { isEntrysToDo } from '../../server/src/shared/api';
import { VIDEO_UID } from '../../server/src/shared/ids';
import { useRefetchWhenDue } from './components/useRefetchWhenDue';
import { useSource } from './fields/useSource';
import { message } from './message';
import { onDemand } from './on-demand';
import { useRead } from './strapi/requests';

/* What the plugin adds to the Content Manager's edit view. */

const LinkPanel = onDemand(() => import('./panels/LinkPanel'));
const StatePanel = onDemand(() => import('./panels/StatePanel'));
const EntryPanel = onDemand(() => import('./panels/EntryPanel'));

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
  const { currentData: found, refetch } = useRead('GET /entry', input, {
    entry,
    idleMs: isWaiting ? ENTRY_POLL_MS : 0,
  });
  useRefetchWhenDue(found?.videos ?? [], refetch);
  if (isWaiting !== Boolean(found?.isWaiting)) setWaiting(!isWaiting);
  if (!found) return null;
  return {
    title: formatMessage(message('entry.title')),
    content: <EntryPanel {...found} status={document?.status} />,
  };
};

export const sidePanels = [FillFromLink, FeedState, VideosOfEntry];

export function lockSourcedVideos(Action: DocumentActionComponent): DocumentActionComponent {
  const type = Action.type ?? '';
  if (!isEntrysToDo(type, true) && !isEntrysToDo(type, false)) return Action;
  const Locked: DocumentActionComponent = (props) => {
    const action = Action(props);
    const { document } = props;
    const isLocked = document?.sourceEntry && isEntrysToDo(type, document.status !== 'draft');
    return action && props.model === VIDEO_UID && isLocked ? { ...action, disabled: true } : action;
  };
  return Object.assign(Locked, Action);
}
