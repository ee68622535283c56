import { useStrapiApp } from '@strapi/strapi/admin';
import type { ComponentType } from 'react';

import type { Asset } from '../../../server/src/shared';

type Dialog = ComponentType<{
  allowedTypes: string[];
  multiple: boolean;
  onClose(): void;
  onSelectAssets(assets: Asset[]): void;
}>;

export const useLibraryDialog = (): Dialog =>
  useStrapiApp('useLibraryDialog', ({ components }) => components['media-library']) as Dialog;
