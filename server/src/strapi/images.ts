import { createRequire } from 'node:module';
import path from 'node:path';

import type { Core } from '@strapi/strapi';
import type sharp from 'sharp';

let loaded: typeof sharp | undefined;

/** The media library's own copy. A second version of sharp in one process can crash it. */
export function sharpOf(strapi: Core.Strapi): typeof sharp {
  const dependencyOf = (file: string, name: string): string =>
    createRequire(file).resolve(`${name}/package.json`);
  const app = path.join(strapi.dirs.app.root, 'package.json');
  return (loaded ??= createRequire(['@strapi/strapi', '@strapi/upload'].reduce(dependencyOf, app))(
    'sharp'
  ) as typeof sharp);
}
