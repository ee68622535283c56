import { useStrapiApp } from '@strapi/strapi/admin';
import type { ComponentType } from 'react';

export interface Asset {
  url: string;
  mime: string;
  /** In kilobytes, to two decimals. */
  size: number;
  width?: number | null;
  height?: number | null;
}

type Dialog = ComponentType<{
  allowedTypes: string[];
  multiple: boolean;
  onClose(): void;
  onSelectAssets(assets: Asset[]): void;
}>;

export const useLibraryDialog = (): Dialog =>
  useStrapiApp('useLibraryDialog', ({ components }) => components['media-library']) as Dialog;
