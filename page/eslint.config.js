import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    eqeqeq: "error",
    // Names come from users' files, so nothing may be parsed as markup.
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML", "html"].map((property) => ({ property })),
    ],
  },
});
