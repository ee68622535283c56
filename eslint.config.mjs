import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

// In each list, a folder may import those before it, types included. Files at the root come last.
const LAYERS = {
  'server/src':
    'shared util formats settings strapi db catalogue jobs events outbound feeds ingest reports checks upkeep runtime content-types controllers routes services',
  'server/src/shared': 'video fields rules',
  'admin/src': 'strapi message text components fields panels list pages',
};

const PURE = { regex: '^(node:|@strapi/|xmlbuilder2)', message: 'This also runs in the browser.' };
const SHARED_ONLY = {
  regex: 'server/src/(?!shared(/|$))',
  message: 'The admin imports only shared.',
};
const OUTER = {
  'server/src': [],
  'server/src/shared': [
    PURE,
    { regex: '^\\.\\./\\.\\./', message: 'Shared code imports no other.' },
  ],
  'admin/src': [SHARED_ONLY],
};

const layering = Object.entries(LAYERS).flatMap(([root, names]) =>
  names.split(' ').map((layer, at, all) => {
    const allowed = all.slice(0, at + 1).join('|');
    const patterns = (up) => [
      {
        regex: `^${up}(?!(${allowed}|translations)(/|$))(\\w|$)`,
        message: `${layer} may import only ${allowed.replaceAll('|', ', ')}.`,
      },
      ...OUTER[root],
    ];
    const forDepth = (files, up) => ({
      files: [`${root}/${layer}${files}`],
      rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: patterns(up) }] },
    });
    return [
      forDepth('.{ts,tsx}', '\\./'),
      forDepth('/*', '\\.\\.(/|$)'),
      forDepth('/*/*', '\\.\\./\\.\\.(/|$)'),
    ];
  })
);

/** Keeps these properties and imports to the folder that tests its assumptions about them. */
const onlyIn = (folder, selectors) => ({
  files: [`${folder.split('/')[0]}/**/*.{ts,tsx}`],
  ignores: [`${folder}/**`],
  rules: {
    'no-restricted-syntax': [
      'error',
      ...selectors.map((selector) => ({
        selector,
        message: `This is private to Strapi. Use it in ${folder}.`,
      })),
    ],
  },
});

export default typescript.config(
  { ignores: ['dist', '**/.tmp', '**/.strapi', 'tests/app/build', 'tests/app/types'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { curly: ['error', 'multi-line'] } },
  {
    files: ['tests/**/*.js'],
    languageOptions: { globals: { ...globals.jest, ...globals.browser } },
  },
  {
    files: ['{server,admin}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strict],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    files: ['admin/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['admin/src/*.{ts,tsx}'],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [SHARED_ONLY] }] },
  },
  {
    files: ['server/src/shared/*.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [PURE, { regex: '^\\.\\.', message: 'Shared code imports no other.' }] },
      ],
    },
  },
  ...layering.flat(),
  onlyIn('server/src/strapi', [
    'MemberExpression[property.name=/^(metadata|dialect|queryBuilder|entityValidator)$/]',
    'MemberExpression[object.name=strapi][property.name=/^(get|plugin|service)$/]',
  ]),
  onlyIn('admin/src/strapi', ['ImportSpecifier[imported.name=/^(adminApi|useStrapiApp)$/]'])
);
