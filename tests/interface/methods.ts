import { type ESTree, parseSync } from "vite";
import type { Shape, Surface } from "./shape";

const KEYWORDS: Record<string, Shape> = {
  TSStringKeyword: "string",
  TSNumberKeyword: "number",
  TSBooleanKeyword: "boolean",
  TSNullKeyword: "null",
  TSUnknownKeyword: "unknown",
};

/** From the text of `generated.ts`, which a Rust test holds to the method table. */
export function methodsIn(source: string): Surface {
  const { program, errors } = parseSync("generated.ts", source);
  if (errors[0]) throw new Error(`The generated types cannot be parsed: ${errors[0].message}`);
  const types = new Map<string, Shape>();
  for (const statement of program.body) {
    const declaration = statement.type === "ExportNamedDeclaration" ? statement.declaration : undefined;
    if (declaration?.type === "TSTypeAliasDeclaration")
      types.set(declaration.id.name, shapeOf(declaration.typeAnnotation));
  }
  const methods = Object.entries(fieldsOf(types.get("Methods"))).flatMap(([name, method]) =>
    Object.entries(fieldsOf(method)).map(([part, shape]) => [`${part} ${name}`, shape]),
  );
  types.delete("Methods");
  const named = [...types].map(([name, shape]) => [`type ${name}`, shape]);
  return Object.fromEntries([...methods, ["notice", "#Notice"], ...named]);
}

function fieldsOf(shape: Shape | undefined): Record<string, Shape> {
  if (typeof shape !== "object" || !("fields" in shape)) throw new Error("`Methods` is not a table of objects.");
  return shape.fields;
}

function shapeOf(type: ESTree.TSType | ESTree.TSTupleElement): Shape {
  const keyword = KEYWORDS[type.type];
  if (keyword) return keyword;
  switch (type.type) {
    case "TSParenthesizedType":
      return shapeOf(type.typeAnnotation);
    case "TSUnionType":
      return { oneOf: type.types.map(shapeOf) };
    case "TSIntersectionType":
      return { allOf: type.types.map(shapeOf) };
    case "TSTypeLiteral":
      return { fields: Object.fromEntries(type.members.map(fieldOf)) };
    case "TSTupleType":
      return { fields: Object.fromEntries(type.elementTypes.map((element, index) => [index, shapeOf(element)])) };
    case "TSMappedType":
      return { map: type.typeAnnotation ? shapeOf(type.typeAnnotation) : "unknown" };
    case "TSLiteralType":
      if (type.literal.type === "Literal") return `=${type.literal.value}`;
      break;
    case "TSTypeReference": {
      const name = type.typeName.type === "Identifier" ? type.typeName.name : "";
      const [first, second] = type.typeArguments?.params ?? [];
      if (!first) return `#${name}`;
      if (name === "Array") return { list: shapeOf(first) };
      if (name === "Record" && second?.type === "TSNeverKeyword") return { fields: {} };
    }
  }
  throw new Error(`The ${type.type} at offset ${type.start} of the generated types has no shape yet.`);
}

function fieldOf(member: ESTree.TSSignature): [string, Shape] {
  if (member.type !== "TSPropertySignature" || !member.typeAnnotation) {
    throw new Error(`The ${member.type} at offset ${member.start} of the generated types is no field.`);
  }
  const { key, optional, typeAnnotation } = member;
  const name = key.type === "Identifier" ? key.name : key.type === "Literal" ? key.value : "";
  return [`${name}${optional ? "?" : ""}`, shapeOf(typeAnnotation.typeAnnotation)];
}
