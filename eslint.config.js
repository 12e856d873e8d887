import js from '@eslint/js';
import typescript from 'typescript-eslint';

const globals = (names) => Object.fromEntries(names.split(' ').map((name) => [name, 'readonly']));

export default [
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ['**/*.ts'] })),
  {
    files: ['**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // Flags are enumerations that are combined as numbers.
      '@typescript-eslint/prefer-literal-enum-member': ['error', { allowBitwiseExpressions: true }],
    },
  },
  {
    files: ['tests/*.js', 'tests/*/*.js'],
    languageOptions: {
      globals: globals('process AbortController AbortSignal atob btoa Buffer URL console fetch performance setTimeout'),
    },
  },
  {
    files: ['tests/web/apps/*.{js,jsx}', 'tests/field/widgets/*.{js,jsx}'],
    languageOptions: {
      globals: globals('window document fetch performance URLSearchParams'),
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
    // Components are used in JSX, which this rule does not read.
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]' }] },
  },
];
