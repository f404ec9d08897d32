import type { Node, TSFunctionType, TSTypeReference } from "@babel/types";
import type { BuildProfile, SdkRoute } from "../declaration/mod.ts";
import { convertTypeNode, getAnnotatedType, getNodeName, parseModule } from "./parse_types.ts";
import { createObjectShape, getFields, type Shape, sortEntries, UNKNOWN_SHAPE } from "./shape.ts";
import type { Project } from "./sources.ts";

/** A method's route and types. */
export interface Method extends SdkRoute {
  query?: Shape;
  body?: Shape;
  response: Shape;
}

/** Every method of an SDK, by dotted name. */
export type Methods = ReadonlyMap<string, Method>;
type SdkProfile = NonNullable<BuildProfile["sdk"]>;

function* listSignatures(members: readonly Node[], prefix: string): Generator<[string, TSFunctionType]> {
  for (const member of members) {
    if (member.type !== "ClassProperty" && member.type !== "TSPropertySignature") continue;
    const name = prefix + getNodeName(member.key);
    const type = getAnnotatedType(member);
    if (type?.type === "TSFunctionType") yield [name, type];
    else if (type?.type === "TSTypeLiteral") yield* listSignatures(type.members, `${name}.`);
  }
}

function getMethodTypes(signature: TSFunctionType, { parts, bytes }: SdkProfile): Omit<Method, keyof SdkRoute> {
  const payload = getFields(convertTypeNode(getAnnotatedType(signature.params[0]), bytes.types));
  const promise = signature.returnType?.typeAnnotation as TSTypeReference | undefined;
  const result = convertTypeNode(promise?.typeArguments?.params[0], bytes.types);
  const members = getFields(result);
  const isUnwrapped = result.kind === "object" && !(parts.data in members);
  const response: Shape = bytes.member in members
    ? { kind: "bytes" }
    : isUnwrapped
    ? result
    : members[parts.data] ?? UNKNOWN_SHAPE;
  return { query: payload[parts.query], body: payload[parts.body], response };
}

/** Joins the SDK's captured routes with its declared types. A method without a type is treated as missing. */
export async function readSdk(sdk: SdkProfile, project: Project): Promise<Methods> {
  const classes = parseModule(await project.readPackageFile(sdk.types), true)
    .map((statement) => statement.type === "ExportNamedDeclaration" ? statement.declaration : statement)
    .filter((declaration) => declaration?.type === "ClassDeclaration");
  const signatures = new Map(classes.flatMap(({ body }) => [...listSignatures(body.body, "")]));
  return new Map(
    sortEntries(Object.entries(await sdk.capture(project.requirePackage))).flatMap(([name, route]) => {
      const signature = signatures.get(name);
      return signature ? [[name, { ...route, ...getMethodTypes(signature, sdk) }] as const] : [];
    }),
  );
}

/** Returns the type of a method's request: an object with `path`, `query` and `body`. */
export function getRequestShape({ route, query, body }: Method): Shape {
  const names = [...route.matchAll(/\/:(\w+)/g)].map(([, name]) => name);
  const path = names.length > 0
    ? createObjectShape(Object.fromEntries(names.map((name) => [name, { kind: "string" }])), names)
    : undefined;
  const parts = Object.entries({ path, query, body }).filter((part): part is [string, Shape] => part[1] !== undefined);
  const requiredParts = parts.filter(([, part]) => part.kind === "object" && part.required.length > 0);
  return createObjectShape(Object.fromEntries(parts), requiredParts.map(([name]) => name));
}
