import js from '@eslint/js';
import globals from 'globals';

const inPage = { ...globals.browser, chrome: 'readonly' };

export default [
  { ignores: ['dist/', 'target/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['extension/**/*.js', 'tests/**/*.js'], languageOptions: { globals: inPage } },
  // Node files hold functions that they send to pages; `leader` and `link` live in the leader page.
  {
    files: ['tests/**/*.mjs'],
    languageOptions: { globals: { ...globals.node, ...inPage, leader: 'readonly', link: 'readonly' } },
  },
];
