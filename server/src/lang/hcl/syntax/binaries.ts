// A third of the program by size. It is a bundle of its own, loaded at the first Terraform file.
export { default as grammar } from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm";
export { default as runtime } from "web-tree-sitter/web-tree-sitter.wasm";
export { Language, Parser } from "web-tree-sitter";
