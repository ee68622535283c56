import { adminApi, useAuth, useNotification } from '@strapi/strapi/admin';
import { useCallback } from 'react';

import { actionId, type Action } from '../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../server/src/shared/ids';

interface Request {
  path: string;
  params?: object;
  /** Makes it a POST. */
  body?: object;
}

interface ReadRequest extends Request {
  isStable?: boolean;
  /** Unpublishing a video refreshes only what is about that video. */
  about?: string;
}

// The Content Manager's own tags: its writes refresh our reads, and ours refresh its views.
const tagOf = (id: string) => ({ type: 'Document', id: `${VIDEO_UID}_${id}` }) as const;

const toQuery = ({ path, params, body }: Request) => ({
  url: `/${PLUGIN_ID}${path}`,
  method: body ? ('POST' as const) : ('GET' as const),
  data: body,
  config: { params },
});

const unwrap = ({ data }: { data?: unknown }): unknown => data ?? null;

const api = adminApi.enhanceEndpoints({ addTagTypes: ['Document'] }).injectEndpoints({
  endpoints: (build) => ({
    videoSitemapRead: build.query<unknown, ReadRequest>({
      query: toQuery,
      transformResponse: unwrap,
      providesTags: (_, __, { isStable, about }) =>
        isStable ? [] : ['LIST', ...(about ? [about] : [])].map(tagOf),
    }),
    videoSitemapSend: build.mutation<unknown, Request & { changesVideos?: boolean }>({
      query: toQuery,
      transformResponse: unwrap,
      invalidatesTags: (_, __, { changesVideos }) => (changesVideos ? ['Document'] : []),
    }),
    videoSitemapRefresh: build.mutation<null, undefined>({
      queryFn: () => ({ data: null }),
      invalidatesTags: ['Document'],
    }),
  }),
});

export interface Read<Data> {
  /** Stays at the last answer while a new request is under way. */
  data?: Data;
  /** Only ever the answer to this very request. */
  currentData?: Data;
  error?: unknown;
  refetch(): unknown;
}

/** Reads nothing while `request` is false. A stable answer is kept; others follow writes to videos. */
export const useRead = <Data>(request: ReadRequest | false): Read<Data> =>
  api.useVideoSitemapReadQuery(request || { path: '' }, {
    skip: !request,
    refetchOnMountOrArgChange: request && !request.isStable,
  }) as Read<Data>;

type Send<Data> = (request: Request & { changesVideos?: boolean }) => Promise<Data | undefined>;

/** A failure is shown as a notification, and gives undefined. */
export function useSend<Data>(): [Send<Data>, boolean] {
  const [trigger, { isLoading }] = api.useVideoSitemapSendMutation();
  const { toggleNotification } = useNotification();
  const send = useCallback<Send<Data>>(
    async (request) => {
      const answer = await trigger({ body: {}, ...request });
      if ('data' in answer) return answer.data as Data;
      toggleNotification({ type: 'danger', message: answer.error.message });
      return undefined;
    },
    [trigger, toggleNotification]
  );
  return [send, isLoading];
}

/** Drops all that the admin panel remembers of videos. */
export function useRefresh(): () => void {
  const [refresh] = api.useVideoSitemapRefreshMutation();
  return () => void refresh(undefined);
}

export const useMay = (action: Action): boolean =>
  useAuth('useMay', ({ permissions }) =>
    permissions.some((permission) => permission.action === actionId(action))
  );
