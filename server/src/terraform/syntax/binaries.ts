// Loaded on demand as one module. A dynamic import of a .wasm file itself would have the bundler copy it byte by byte.
export { default as grammar } from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm";
export { default as runtime } from "web-tree-sitter/web-tree-sitter.wasm";
