import type {
  BulkActionComponent,
  ListFieldLayout,
  ListLayout,
} from '@strapi/content-manager/strapi-admin';
import { Typography } from '@strapi/design-system';
import { useDocumentRBAC } from '@strapi/strapi/admin';
import type { ReactElement } from 'react';
import { useIntl } from 'react-intl';
import { useParams } from 'react-router-dom';
import { createGlobalStyle } from 'styled-components';
import { isEntrysToDo } from '../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/ids';
import type { RightsField } from '../../server/src/shared/rules/rights';
import { message } from './message';
import { onDemand } from './on-demand';
import { useMay } from './strapi/requests';

/* What the plugin adds to the Content Manager's list. */

const StateCell = onDemand(() => import('./list/StateCell'));
const BulkRestriction = onDemand(() => import('./list/BulkRestriction'));
const FindLink = onDemand(() => import('./list/FindLink'));

// Strapi keeps the bulk actions on one line, which these would push off a phone's screen.
const Wrapping = createGlobalStyle`
  div:has(> button [data-video-bulk]),
  div:has(> div > button [data-video-bulk]) {
    flex-wrap: wrap;
  }
`;

const WrappingBar = (): ReactElement => (
  <span data-video-bulk hidden>
    <Wrapping />
  </span>
);

const rightsAction = (field: RightsField): BulkActionComponent =>
  function SetRight({ model, documents }) {
    const { formatMessage } = useIntl();
    const mayUpdate = useDocumentRBAC('SetRight', ({ canUpdateFields }) =>
      canUpdateFields.includes(field)
    );
    if (model !== VIDEO_UID || !mayUpdate) return null;
    const label = formatMessage(message(`bulk.${field}`));
    return {
      label,
      variant: 'secondary',
      icon: <WrappingBar />,
      dialog: {
        type: 'modal',
        title: label,
        content: ({ onClose }) => (
          <BulkRestriction field={field} documents={documents} onClose={onClose} />
        ),
      },
    };
  };

export const rightsActions = (['restriction', 'platform', 'expirationDate'] as const).map(
  rightsAction
);

/** Makes a bulk action's dialog name the source's videos that the server will leave as they are. */
export function namingSourcedVideos(Action: BulkActionComponent): BulkActionComponent {
  const Naming: BulkActionComponent = (props) => {
    const { formatMessage, formatList } = useIntl();
    const action = Action(props);
    const dialog = action?.dialog;
    const type = Action.type ?? Object(action).actionType;
    const sourced = props.documents.filter(
      ({ sourceEntry, status }) => sourceEntry && isEntrysToDo(type, status !== 'draft')
    );
    if (props.model !== VIDEO_UID || !sourced.length || !dialog || dialog.type === 'notification') {
      return action;
    }

    const titles = formatList(sourced.slice(0, 10).map(({ title }) => `“${title ?? ''}”`));
    const note = (
      <Typography tag="p" padding={4} textAlign="center">
        {formatMessage(message('bulk.sourced'), { count: sourced.length, titles })}
      </Typography>
    );
    const { content } = dialog;
    const withNote =
      typeof content === 'function' ? (
        (own: { onClose(): void }) => (
          <>
            {note}
            {(content as (given: typeof own) => ReactElement)(own)}
          </>
        )
      ) : (
        <div>
          {content}
          {note}
        </div>
      );
    return { ...action, dialog: { ...dialog, content: withNote } as typeof dialog };
  };
  return Object.assign(Naming, Action);
}

export function FindByRights(): ReactElement | null {
  const isVideos = useParams().slug === VIDEO_UID;
  return useMay('read') && isVideos ? <FindLink /> : null;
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
