import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["**/dist", "**/*.generated.ts"] }, typescript.configs.strict, {
  files: ["**/*.ts"],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
});
