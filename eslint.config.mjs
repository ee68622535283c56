import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const forbid = (files, regex, message) => ({
  files,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      { patterns: [{ regex, message, allowTypeImports: true }] },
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
  forbid(
    ['server/src/{catalogue,feeds,reports,ingest,checks,outbound,jobs}/**'],
    '/(controllers|routes|services|content-types)/',
    'Wiring imports capabilities, not the other way.'
  ),
  forbid(['server/src/formats/**'], '^(node:|@strapi/|\\.\\./(?!shared/))', 'Formats are pure.'),
  forbid(
    ['server/src/shared/video/**'],
    '^(node:|@strapi/|\\.\\./)',
    'The rules also run in the browser.'
  ),
  forbid(['admin/**/*.{ts,tsx}'], 'server/src/(?!shared/)', 'The admin shares only pure modules.')
);
