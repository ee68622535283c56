import { useAuth, useFetchClient, useStrapiApp } from '@strapi/strapi/admin';
import { useEffect, useState, type ComponentType } from 'react';
import type { Asset } from '../../../server/src/shared';

type LibraryFile = Asset & { id: number };

type Dialog = ComponentType<{
  allowedTypes: string[];
  multiple: boolean;
  initiallySelectedAssets: LibraryFile[];
  onClose(): void;
  onSelectAssets(assets: Asset[]): void;
}>;

export const useLibraryDialog = (): Dialog =>
  useStrapiApp('useLibraryDialog', ({ components }) => components['media-library']) as Dialog;

export type FileKind = 'video' | 'image' | 'file';

const LOOK_MS = 500;

/** The last file of a kind that this user has uploaded since the first render. The dialog tells nobody of its uploads. */
export function useOwnUpload(kind: FileKind): LibraryFile | undefined {
  const { get } = useFetchClient();
  const userId = useAuth('useOwnUpload', ({ user }) => user?.id);
  const [upload, setUpload] = useState<LibraryFile>();

  useEffect(() => {
    let isOver = false;
    const filters = {
      createdBy: { id: userId },
      mime: kind === 'file' ? undefined : { $startsWith: kind },
    };
    async function look(known?: number): Promise<void> {
      if (isOver) return;
      const { data } = await get<{ results: LibraryFile[] }>('/upload/files', {
        params: { filters, sort: 'id:desc', pageSize: 1 },
      });
      const latest: LibraryFile | undefined = data.results[0];
      if (latest && known !== undefined && latest.id > known) setUpload(latest);
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
      return look(Math.max(latest?.id ?? 0, known ?? 0));
    }
    // The dialog itself says so when the library cannot be read.
    look().catch(() => undefined);
    return () => void (isOver = true);
  }, [get, userId, kind]);
  return upload;
}
