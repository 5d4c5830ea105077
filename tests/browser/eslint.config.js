// Paths are from the top of the repository, where `npm run lint` runs it.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-eval": "error" } },
  { files: ["src/web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/**", "grammar/vscode/*.js"], languageOptions: { globals: globals.node } },
];
