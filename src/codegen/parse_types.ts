/**
 * Converts TypeScript type syntax to a `Shape`. The parser is Babel's, because TypeScript 7 has no stable JavaScript
 * API and the generator must not depend on the version of `typescript` that a project has.
 * @module
 */
import { parse } from "@babel/parser";
import type { Node, Statement, TSLiteralType, TSTypeAliasDeclaration } from "@babel/types";
import type { Scalar } from "../declaration/mod.ts";
import { createObjectShape, type Shape, UNKNOWN_SHAPE } from "./shape.ts";

/** Parses a TypeScript module, or a declaration file if `isDeclarationFile`. Throws a `SyntaxError`. */
export function parseModule(text: string, isDeclarationFile = false): Statement[] {
  const plugin = ["typescript", { dts: isDeclarationFile }] satisfies ["typescript", object];
  return parse(text, { sourceType: "module", plugins: [plugin], attachComment: false }).program.body;
}

/** Returns the text of a property key or of a type name, which may be qualified. */
export function getNodeName(node: Node): string {
  if (node.type === "TSQualifiedName") return `${getNodeName(node.left)}.${node.right.name}`;
  if (node.type === "Identifier") return node.name;
  return "value" in node ? String(node.value) : "";
}

/** Returns the type in the `: Type` annotation of `node`, if it has one. */
export function getAnnotatedType(node: Node | undefined): Node | undefined {
  const annotation = node && "typeAnnotation" in node ? node.typeAnnotation : undefined;
  return annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : undefined;
}

function getLiteralValue({ literal }: TSLiteralType): Scalar {
  if (literal.type === "UnaryExpression") return -Number(getNodeName(literal.argument));
  return (literal as { value: Scalar }).value;
}

const isNullish = ({ type }: Node): boolean => type === "TSUndefinedKeyword" || type === "TSNullKeyword";

function mergeUnion(members: Shape[]): Shape {
  const [first] = members;
  if (!first || members.some(({ kind }) => kind !== first.kind)) return UNKNOWN_SHAPE;
  const values = members.map((member) => "values" in member ? member.values : undefined);
  if (values.every((memberValues) => memberValues !== undefined)) return { ...first, values: values.flat() } as Shape;
  return members.length === 1 || first.kind === "bytes" ? first : UNKNOWN_SHAPE;
}

/** Converts a type node. `binaryTypes` lists the type names that represent file content. */
export function convertTypeNode(node: Node | undefined, binaryTypes: readonly string[]): Shape {
  const convertChild = (child: Node | undefined): Shape => convertTypeNode(child, binaryTypes);
  switch (node?.type) {
    case "TSStringKeyword":
      return { kind: "string" };
    case "TSNumberKeyword":
      return { kind: "number" };
    case "TSBooleanKeyword":
      return { kind: "boolean" };
    case "TSParenthesizedType":
      return convertChild(node.typeAnnotation);
    case "TSArrayType":
      return { kind: "array", item: convertChild(node.elementType) };
    case "TSUnionType":
      return mergeUnion(node.types.filter((member) => !isNullish(member)).map(convertChild));
    case "TSLiteralType": {
      const value = getLiteralValue(node);
      return { kind: typeof value as "string" | "number" | "boolean", values: [value] };
    }
    case "TSTypeLiteral": {
      const members = node.members.filter((member) => member.type === "TSPropertySignature");
      return createObjectShape(
        Object.fromEntries(members.map((member) => [getNodeName(member.key), convertChild(getAnnotatedType(member))])),
        members.filter((member) => !member.optional).map((member) => getNodeName(member.key)),
      );
    }
    case "TSTypeReference": {
      const name = getNodeName(node.typeName);
      if (name === "Array") return { kind: "array", item: convertChild(node.typeArguments?.params[0]) };
      if (name === "Record") return { kind: "record", item: convertChild(node.typeArguments?.params[1]) };
      return binaryTypes.includes(name) ? { kind: "bytes" } : { kind: "view", name };
    }
    default:
      return UNKNOWN_SHAPE;
  }
}

/** Parses a type that a declaration gives as text. Throws a `SyntaxError` that quotes `text`. */
export function parseType(text: string): Shape {
  try {
    const [alias] = parseModule(`type Declared = ${text};`) as [TSTypeAliasDeclaration];
    return convertTypeNode(alias.typeAnnotation, ["Blob"]);
  } catch (cause) {
    throw new SyntaxError(`${(cause as Error).message} in \`${text}\``, { cause });
  }
}
