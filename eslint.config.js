import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

export default defineConfig([
  js.configs.recommended,
  {
    files: ["src/cldfdialect/**/scripts/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["src/cldfdialect/reporting/page/scripts/*.js"],
    rules: {
      // The bundler in reporting/html.py concatenates the modules, so it cannot rename bindings.
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ImportDefaultSpecifier, ImportNamespaceSpecifier, ExportDefaultDeclaration, ExportSpecifier",
          message: "The bundler supports only named imports and exported declarations.",
        },
      ],
    },
  },
]);
