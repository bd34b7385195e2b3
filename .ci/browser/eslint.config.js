import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["crates/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    // The page's scripts share their names, and tsc checks that each is defined.
    rules: { "no-undef": "off" },
  },
  { files: [".ci/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
