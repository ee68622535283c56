import type { FileHandle } from 'node:fs/promises';
import path from 'node:path';

import type { Core } from '@strapi/strapi';
import { errors, validateYupSchemaSync, yup } from '@strapi/utils';

import { IMPORT_OPTIONS } from '../../settings/schema';
import type { Field, ImportOptions } from '../../shared';
import { allLocales, defaultLocale } from '../../strapi/plugins';
import { hashToText } from '../../util/hash';
import type { ApplyOptions } from '../apply';
import type { UrlOptions } from '../files/url';

export interface ImportingUser extends NonNullable<ApplyOptions['user']> {
  name: string;
  /** Why they may not run this import in a locale, if they may not. */
  refusalIn(locale: string): string | undefined;
  mayFill(field: Field, locale: string): boolean;
}

export interface ImportRequest
  extends ImportOptions, Pick<UrlOptions, 'validators' | 'onValidators'> {
  from: { file: string } | { upload: FileHandle; name: string } | { url: string };
  user?: ImportingUser;
}

/** A request with its defaults filled in. */
export type Import = ImportRequest &
  Required<Pick<ImportOptions, 'name' | 'locale' | 'publish' | 'dryRun'>>;

const readOptions = validateYupSchemaSync(
  yup.object({ ...IMPORT_OPTIONS, name: yup.string().max(4096), dryRun: yup.boolean() })
);

export function originOf({ from }: ImportRequest): string {
  if ('url' in from) return from.url;
  return 'file' in from ? path.basename(from.file) : from.name;
}

export async function resolveLocale(strapi: Core.Strapi, locale?: string): Promise<string> {
  if (!locale) return defaultLocale(strapi);
  if ((await allLocales(strapi)).some(({ code }) => code === locale)) return locale;
  throw new errors.ValidationError(
    `There is no locale "${locale}". Add it under Internationalization first.`
  );
}

export async function toImport(strapi: Core.Strapi, request: ImportRequest): Promise<Import> {
  const { name, missing, page, skipDeadFiles } = request;
  readOptions({ name, missing, page, skipDeadFiles });
  return {
    ...request,
    name: name?.trim() || originOf(request),
    locale: await resolveLocale(strapi, request.locale),
    publish: Boolean(request.publish),
    dryRun: Boolean(request.dryRun),
  };
}

/** One file that is imported into two locales is two lists. */
export const listOf = ({ name, locale }: Import): string => hashToText(`${locale} ${name}`, 10);

export const urlHashOf = ({ from }: Import): string | null =>
  'url' in from ? hashToText(from.url, 10) : null;
