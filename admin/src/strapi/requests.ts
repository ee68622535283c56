import { adminApi, useAuth, useFetchClient, useNotification } from '@strapi/strapi/admin';
import { useState } from 'react';

import { actionId } from '../../../server/src/shared/api';
import type { Action, Downloads, InputOf, OutputOf, Route } from '../../../server/src/shared/api';
import { PLUGIN_ID, VIDEO_UID } from '../../../server/src/shared/ids';

interface Request {
  route: Route;
  input: object;
  /** For a read: the video whose own changes refresh it, as unpublishing touches no list. */
  about?: string;
  /** The same for an entry of another type. */
  entry?: { uid: string; documentId: string };
  changesVideos?: boolean;
}

// The Content Manager's own cache tags: its writes refresh our reads, and ours refresh its views.
const tagOf = (id: string) => ({ type: 'Document', id: `${VIDEO_UID}_${id}` }) as const;

const endpoint = {
  query({ route, input }: Request) {
    const [method, path] = route.split(' ') as ['GET' | 'POST', string];
    const sent = method === 'GET' ? { config: { params: input } } : { data: input };
    return { url: `/${PLUGIN_ID}${path}`, method, ...sent };
  },
  transformResponse: ({ data }: { data?: unknown }): unknown => data ?? null,
};

const api = adminApi.enhanceEndpoints({ addTagTypes: ['Document'] }).injectEndpoints({
  endpoints: (build) => ({
    videoSitemapRead: build.query<unknown, Request>({
      ...endpoint,
      providesTags: (_, __, { route, about = 'LIST', entry }) => {
        if (STABLE.includes(route)) return [];
        const ofEntry = entry ? [entry.uid, `${entry.uid}_${entry.documentId}`] : [];
        return [
          ...['LIST', about].map(tagOf),
          ...ofEntry.map((id) => ({ type: 'Document', id }) as const),
        ];
      },
    }),
    videoSitemapSend: build.mutation<unknown, Request>({
      ...endpoint,
      invalidatesTags: (_, __, { changesVideos }) => (changesVideos ? ['Document'] : []),
    }),
    videoSitemapRefresh: build.mutation<null, undefined>({
      queryFn: () => ({ data: null }),
      invalidatesTags: ['Document'],
    }),
  }),
});

/** No write to a video changes their answers. */
const STABLE: Route[] = ['GET /source', 'GET /thumbnail'];
/** Every input of a form asks for it. */
const SHARED: Route = 'GET /bases';

interface Read<Data> {
  /** Stays at the last answer while a new request is under way. */
  data?: Data;
  /** Only ever the answer to this very request. */
  currentData?: Data;
  error?: unknown;
  refetch(): unknown;
}

/** Reads nothing while `input` is false. With `idleMs`, it reads that often even when not polling. */
export const useRead = <Name extends Route>(
  route: Name,
  input: InputOf<Name> | false = {},
  {
    about,
    entry,
    isPolling,
    idleMs = 0,
  }: Pick<Request, 'about' | 'entry'> & { isPolling?: boolean; idleMs?: number } = {}
): Read<OutputOf<Name>> =>
  api.useVideoSitemapReadQuery(
    { route, input: input || {}, about, entry },
    {
      skip: !input,
      refetchOnMountOrArgChange: route === SHARED ? 10 : !STABLE.includes(route),
      pollingInterval: isPolling ? 600 : idleMs,
    }
  ) as Read<OutputOf<Name>>;

/** The server's message for a wrong input, and the path of that input. */
export interface Fault {
  path: string[];
  message: string;
}

/** A failure gives undefined. It is shown as a notification, unless `onFaults` takes it. */
export function useSend<Name extends Route>(
  route: Name,
  {
    changesVideos = false,
    onFaults,
  }: { changesVideos?: boolean; onFaults?(faults: Fault[]): void } = {}
): [(input: InputOf<Name>) => Promise<OutputOf<Name> | undefined>, boolean] {
  const [trigger, { isLoading }] = api.useVideoSitemapSendMutation();
  const { toggleNotification } = useNotification();
  async function send(input: InputOf<Name>): Promise<OutputOf<Name> | undefined> {
    const answer = await trigger({ route, input, changesVideos });
    if ('data' in answer) return answer.data as OutputOf<Name>;
    const { message = '', details } = answer.error as {
      message?: string;
      details?: { errors?: Fault[] };
    };
    if (onFaults) onFaults(details?.errors ?? [{ path: [], message }]);
    else toggleNotification({ type: 'danger', message });
    return undefined;
  }
  return [send, isLoading];
}

/** A link would not carry the admin's token, so the file is fetched and then handed to the browser. */
export function useDownload<Path extends keyof Downloads>(
  path: Path,
  failure: string
): [(params: Downloads[Path], name: string) => Promise<void>, boolean] {
  const { get } = useFetchClient();
  const { toggleNotification } = useNotification();
  const [isLoading, setLoading] = useState(false);
  async function download(params: Downloads[Path], name: string): Promise<void> {
    setLoading(true);
    try {
      const { data } = await get(`/${PLUGIN_ID}${path}`, { params, responseType: 'blob' });
      const href = URL.createObjectURL(data);
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch {
      toggleNotification({ type: 'danger', message: failure });
    } finally {
      setLoading(false);
    }
  }
  return [download, isLoading];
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

/** Whether the role may do this to some videos in the Content Manager. */
export const useMayOnVideos = (right: 'read' | 'update' | 'publish', field?: string): boolean =>
  useAuth('useMayOnVideos', ({ permissions }) =>
    permissions.some(
      ({ action, subject, properties }) =>
        subject === VIDEO_UID &&
        action.endsWith(`explorer.${right}`) &&
        (!field || properties?.fields?.includes(field) !== false)
    )
  );
